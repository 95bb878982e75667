export = async (): Promise<void> => globalThis.endDowserRun?.();

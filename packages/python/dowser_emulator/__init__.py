"""Starts and controls Dowser, the emulator of Cloud Datastore and DynamoDB."""

from .database import Database, DowserError, FaultName, Finding
from .server import Server, binary

__all__ = ["Database", "DowserError", "FaultName", "Finding", "Server", "binary"]

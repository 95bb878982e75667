const PATHS = {
  queries: 'M2 8h3l2-5 2.5 10 2-5H14',
  indexes: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  advice: 'M6 14h4M6 11.5V10a4.2 4.2 0 1 1 4 0v1.5z',
  data: 'M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0',
  controls: 'M2 4.5h7m3 0h2M2 11.5h2m3 0h7M9 2.5h3v4H9zM4 9.5h3v4H4z',
  copy: 'M6 6h7v8H6zM3 10V2h7',
  check: 'M3 8.5l3.5 3.5L13 4.5',
  close: 'M4 4l8 8m0-8l-8 8',
  plus: 'M8 3v10M3 8h10',
  play: 'M5 3l8 5-8 5z',
  refresh: 'M13 8a5 5 0 1 1-1.7-3.7M12 1.5v3.2H8.8',
  theme: 'M8 2a6 6 0 1 0 6 6.7A4.7 4.7 0 0 1 8 2z',
  link: 'M6 3H3v10h10v-3M9 3h4v4m0-4L7.5 8.5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; onClick(): void }) {
  const { icon, label, onClick } = props;
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

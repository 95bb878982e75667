import { type FunctionComponent, render } from 'preact';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { words } from './lib/format';
import { messageOf } from './lib/load';
import { followAddress, href, type Params, route } from './lib/route';
import { useSignal } from './lib/signal';
import { AdvicePage } from './pages/advice/page';
import { ControlsPage } from './pages/controls/page';
import { DataPage } from './pages/data/page';
import { IndexesPage } from './pages/indexes/page';
import { QueriesPage } from './pages/queries/page';
import { Icon, IconButton, type IconName } from './ui/icon';
import { Failure } from './ui/layout';
import { dismissOutcome, Liveness, Notice } from './ui/status';
import './styles/base.css';
import './styles/parts.css';
import './styles/pages.css';
import './styles/advice.css';
import './styles/data.css';

type View = FunctionComponent<{ params: Params }>;

const PAGES: [IconName, View][] = [
  ['queries', QueriesPage],
  ['indexes', IndexesPage],
  ['advice', AdvicePage],
  ['data', DataPage],
  ['controls', ControlsPage],
];

const root = document.documentElement;

// Choosing the system's theme goes back to following the system.
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  root.style.colorScheme = next === system ? '' : next;
  localStorage.setItem('dowser-theme', root.style.colorScheme);
}

function focusSearch(event: KeyboardEvent): void {
  const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
  if (event.key !== '/' || typing) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]')?.focus();
}

/** A mistyped address can hold anything, so a page may fail to render. */
function Guarded({ view: Content, params }: { view: View; params: Params }) {
  const [error, retry] = useErrorBoundary();
  useLayoutEffect(retry, [params]);
  if (!error) return <Content params={params} />;
  return <Failure of={{ error: `This address cannot be shown: ${messageOf(error)}` }} />;
}

function Console() {
  const { page, params } = useSignal(route);
  const [current, view] = PAGES.find(([name]) => name === page) ?? PAGES[0];
  useLayoutEffect(() => {
    dismissOutcome();
    document.title = `${words(current)} · Dowser`;
    scrollTo(0, 0);
  }, [current]);
  return (
    <>
      <button type="button" class="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <a class="brand" href={href('queries')}>
          <img src="icon.svg" alt="" width="24" height="24" />
          Dowser
        </a>
        <nav aria-label="Pages">
          {PAGES.map(([name]) => (
            <a key={name} href={href(name)} aria-current={name === current ? 'page' : undefined}>
              <Icon name={name} />
              {words(name)}
            </a>
          ))}
        </nav>
        <Liveness />
        <code>{location.host}</code>
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </header>
      <main tabIndex={-1}>
        <Guarded key={current} view={view} params={params} />
      </main>
      <Notice />
    </>
  );
}

root.style.colorScheme = localStorage.getItem('dowser-theme') ?? '';
followAddress();
addEventListener('keydown', focusSearch);
render(<Console />, document.body.appendChild(document.createElement('div')));

// A scatter of applications that can be zoomed, filtered and clicked.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Point } from "../../charts/chart.js";
import { COLOURS } from "../../charts/colours.js";
import { plural } from "../../format.js";
import { addressOf, changed, currentAddress, pathOf } from "../address.js";
import { type Results, useApi } from "../api.js";
import { Decision } from "./matches.js";
import { Empty, Loaded } from "./states.js";

const [WIDTH, HEIGHT, MARGIN] = [900, 600, 20];
const WHOLE = { x: 0, y: 0, zoom: 1 };
const MOST_ZOOM = 200;
/** How near a click must be to a point, and how far a drag goes before it is no click. In the picture's units. */
const REACH = 12;
const PANS: Readonly<Record<string, [number, number]>> = {
  ArrowLeft: [-60, 0],
  ArrowRight: [60, 0],
  ArrowUp: [0, -60],
  ArrowDown: [0, 60],
};

type Scatter = { id: string; title: string; points: Point[] };

function fitted(points: readonly Point[]): Point[] {
  const scale = (axis: "x" | "y", size: number): ((value: number) => number) => {
    const values = Float64Array.from(points, (point) => point[axis]).sort();
    return (value) => MARGIN + ((size - 2 * MARGIN) * (value - values[0]!)) / (values.at(-1)! - values[0]! || 1);
  };
  const [across, up] = [scale("x", WIDTH), scale("y", HEIGHT)];
  return points.map((point) => ({ ...point, x: across(point.x), y: HEIGHT - up(point.y) }));
}

function Chosen({ point }: { point: Point }): JSX.Element {
  return (
    <Loaded from={useApi<Results["application"]>(pathOf(["applications", point.id!]))}>
      {({ id, title, decision, abstract }) => (
        <>
          <a href={addressOf(["applications", id])}>{title ?? id}</a> <Decision of={decision} />
          <p class="note">{`${point.series} · ${abstract ?? ""}`}</p>
        </>
      )}
    </Loaded>
  );
}

function Picture({ scatter }: { scatter: Scatter }): JSX.Element {
  const points = useMemo(() => fitted(scatter.points), [scatter]);
  const series = useMemo(() => [...new Set(points.map((point) => point.series))], [points]);
  const { query } = currentAddress();
  const hidden = query.get("hide")?.split(",") ?? [];
  const shown = points.filter((point) => !hidden.includes(point.series));
  const chosen = shown.find(({ id }) => id === query.get("point"));
  const [view, setView] = useState(WHOLE);
  const dragged = useRef(0);
  const lines = useMemo(
    () =>
      series.map((name) =>
        points.flatMap((point) => (point.series === name ? `M${point.x} ${point.y}h0` : [])).join(""),
      ),
    [points],
  );

  const pan = (across: number, down: number): void =>
    setView(({ x, y, zoom }) => ({ x: x + across / zoom, y: y + down / zoom, zoom }));
  function zoomBy(factor: number, [across, down]: [number, number] = [WIDTH / 2, HEIGHT / 2]): void {
    setView((old) => {
      const zoom = Math.min(MOST_ZOOM, Math.max(1, old.zoom * factor));
      return { x: old.x + across / old.zoom - across / zoom, y: old.y + down / old.zoom - down / zoom, zoom };
    });
  }
  const unitOf = (event: Event): number => WIDTH / (event.currentTarget as Element).getBoundingClientRect().width;
  function placeOf(event: MouseEvent): [number, number] {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return [(event.clientX - left) * unitOf(event), (event.clientY - top) * unitOf(event)];
  }
  function choose([across, down]: [number, number], reach: number): void {
    const distance = ({ x, y }: Point): number =>
      Math.hypot((x - view.x) * view.zoom - across, (y - view.y) * view.zoom - down);
    const nearest = shown.reduce<Point | undefined>(
      (best, point) => (distance(point) < (best ? distance(best) : reach) ? point : best),
      undefined,
    );
    location.replace(changed({ point: nearest?.id }));
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (Object.hasOwn(PANS, event.key)) pan(...PANS[event.key]!);
    else if (["+", "=", "-"].includes(event.key)) zoomBy(event.key === "-" ? 0.5 : 2);
    else if (event.key === "Enter") choose([WIDTH / 2, HEIGHT / 2], Number.POSITIVE_INFINITY);
    else return;
    event.preventDefault();
  }
  function onPointerMove(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    dragged.current += Math.hypot(event.movementX, event.movementY);
    pan(-event.movementX * unitOf(event), -event.movementY * unitOf(event));
  }
  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.25 : 0.8, placeOf(event));
  }
  function toggle(name: string): void {
    location.replace(changed({ hide: series.filter((own) => hidden.includes(own) !== (own === name)).join(",") }));
  }

  return (
    <div class="columns">
      <div
        class="map"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
        tabIndex={0}
        aria-label="Map. Arrow keys pan, plus and minus zoom, and Enter chooses the application nearest the centre."
        {...{ onKeyDown, onPointerMove, onWheel }}
        onPointerDown={() => Object.assign(dragged, { current: 0 })}
        onPointerUp={(event) => dragged.current < REACH && choose(placeOf(event), REACH)}
      >
        <svg viewBox={`${view.x} ${view.y} ${WIDTH / view.zoom} ${HEIGHT / view.zoom}`} aria-hidden="true">
          {series.map(
            (name, place) =>
              !hidden.includes(name) && <path key={name} d={lines[place]} stroke={COLOURS[place % COLOURS.length]} />,
          )}
          {chosen && <circle cx={chosen.x} cy={chosen.y} r={9 / view.zoom} />}
        </svg>
      </div>
      <div>
        <div class="row">
          <button type="button" onClick={() => zoomBy(2)}>
            Zoom in
          </button>
          <button type="button" onClick={() => zoomBy(0.5)}>
            Zoom out
          </button>
          <button type="button" onClick={() => setView(WHOLE)}>
            Reset
          </button>
        </div>
        <fieldset>
          <legend>{plural(shown.length, "application")} shown</legend>
          {series.map((name, place) => (
            <label key={name} class="check">
              <input
                type="checkbox"
                checked={!hidden.includes(name)}
                onChange={() => toggle(name)}
                style={{ accentColor: COLOURS[place % COLOURS.length] }}
              />
              {name}
            </label>
          ))}
        </fieldset>
        <div aria-live="polite">
          {chosen ? (
            <Chosen point={chosen} />
          ) : (
            <Empty>Click a point to see its application. Drag to pan, and scroll to zoom.</Empty>
          )}
        </div>
      </div>
    </div>
  );
}

export function Landscape({ maps }: { maps: readonly Scatter[] }): JSX.Element {
  const asked = currentAddress().query.get("map");
  const scatter = maps.find(({ id }) => id === asked) ?? maps.find(({ id }) => id.startsWith("umap")) ?? maps[0]!;
  return (
    <div class="card">
      <label>
        Map
        <select
          value={scatter.id}
          onChange={({ currentTarget }) => location.replace(changed({ map: currentTarget.value }))}
        >
          {maps.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <Picture key={scatter.id} scatter={scatter} />
    </div>
  );
}

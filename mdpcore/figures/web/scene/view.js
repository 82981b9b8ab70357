// Which part of a scene is in sight: screen = scene * zoom + (x, y), within the svg.
import { clamp } from "./curves.js";

const LEAST_ZOOM = 0.01;
const MOST_ZOOM = 6;
const LEAST_DRAG = 4;

export function createView(svg, { onChange, fit }) {
  let state = { x: 0, y: 0, zoom: 1 };
  const local = (clientX, clientY) =>
    new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  const view = {
    fit,
    get: () => ({ ...state }),
    set(next) {
      state = { ...state, ...next };
      onChange();
    },
    panBy: (dx, dy) => view.set({ x: state.x + dx, y: state.y + dy }),
    zoomAt(factor, clientX, clientY) {
      const { x, y } = local(clientX, clientY);
      const zoom = clamp(state.zoom * factor, Math.min(LEAST_ZOOM, state.zoom), MOST_ZOOM);
      view.set({
        zoom,
        x: x - ((x - state.x) * zoom) / state.zoom,
        y: y - ((y - state.y) * zoom) / state.zoom,
      });
    },
    toScene(clientX, clientY) {
      const { x, y } = local(clientX, clientY);
      return { x: (x - state.x) / state.zoom, y: (y - state.y) / state.zoom };
    },
    toClient(x, y) {
      const point = new DOMPoint(x * state.zoom + state.x, y * state.zoom + state.y).matrixTransform(
        svg.getScreenCTM(),
      );
      return { x: point.x, y: point.y };
    },
  };
  return view;
}

/** The view that puts the middle of `bounds` in the middle of `panel`. */
export function centred(bounds, panel, zoom) {
  return {
    zoom,
    x: panel.x + panel.width / 2 - (bounds.x + bounds.width / 2) * zoom,
    y: panel.y + panel.height / 2 - (bounds.y + bounds.height / 2) * zoom,
  };
}

/**
 * The wheel or a pinch zooms and a drag pans, if `allows(event, pointerCount)`.
 * Returns a function that tells whether the last press became a drag.
 */
export function navigate(element, view, allows, onMove) {
  const pointers = new Map();
  let held, dragged;
  /** The middle of the first two pointers, and the gap between them. */
  function grip() {
    const [one, other = one] = pointers.values();
    const [dx, dy] = [other.clientX - one.clientX, other.clientY - one.clientY];
    return { x: one.clientX + dx / 2, y: one.clientY + dy / 2, gap: Math.hypot(dx, dy) || 1 };
  }
  function onWheel(event) {
    if (!allows(event, 0)) return;
    event.preventDefault();
    onMove();
    // A trackpad's pinch arrives as small turns with Ctrl.
    const turn = event.ctrlKey ? clamp(event.deltaY, -40, 40) / 120 : event.deltaY / 280;
    view.zoomAt(2 ** -turn, event.clientX, event.clientY);
  }
  element.addEventListener("wheel", onWheel, { passive: false });
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, event);
    [held, dragged] = [grip(), pointers.size > 1];
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, event);
    const now = grip();
    if (!allows(event, pointers.size)) return;
    dragged ||= Math.hypot(now.x - held.x, now.y - held.y) >= LEAST_DRAG;
    if (!dragged) return;
    element.setPointerCapture(event.pointerId);
    onMove();
    view.panBy(now.x - held.x, now.y - held.y);
    if (now.gap !== held.gap) view.zoomAt(now.gap / held.gap, now.x, now.y);
    held = now;
  });
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
    element.addEventListener(name, ({ pointerId }) => pointers.delete(pointerId) && pointers.size && (held = grip()));
  }
  return () => dragged;
}

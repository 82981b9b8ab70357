// A raster of what already occupies the picture, so that a route or a label can be priced quickly.
import { clamp, clearance, lengthOf, pointAt } from "./curves.js";

const MARGIN = 260;
const MOST_CELLS_ACROSS = 1300;
const ROUTE_STEP = 7;
const LINE_BERTH = 11;
const NODE_BERTH = 16;
const THROUGH_NODE = 60;
const [SHARED, SOLID] = [65534, 65535];

/** Cells of one size over a box. Points outside it fall on a spare cell. */
class Raster {
  constructor(box, finest, Cells = Uint8Array) {
    this.size = Math.max(finest, (Math.max(box.width, box.height) + 2 * MARGIN) / MOST_CELLS_ACROSS);
    [this.left, this.top] = [box.x - MARGIN, box.y - MARGIN];
    this.columns = Math.ceil((box.width + 2 * MARGIN) / this.size);
    this.rows = Math.ceil((box.height + 2 * MARGIN) / this.size);
    this.cells = new Cells(this.columns * this.rows + 1);
  }

  index(x, y) {
    const column = Math.floor((x - this.left) / this.size);
    const row = Math.floor((y - this.top) / this.size);
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return inside ? row * this.columns + column : this.columns * this.rows;
  }

  /** The columns and rows whose centres lie in the rectangle: left, right, top and bottom. */
  span(x, y, halfWidth, halfHeight) {
    const { left, top, size, columns, rows } = this;
    return [
      Math.max(0, Math.round((x - halfWidth - left) / size)),
      clamp(Math.round((x + halfWidth - left) / size), 0, columns),
      Math.max(0, Math.round((y - halfHeight - top) / size)),
      Math.min(rows, Math.round((y + halfHeight - top) / size)),
    ];
  }

  /** Calls `visit(index, x, y)` for each cell of the rectangle. */
  each(x, y, halfWidth, halfHeight, visit) {
    const { left, top, size, columns } = this;
    const span = this.span(x, y, halfWidth, halfHeight);
    for (let row = span[2]; row < span[3]; row++) {
      for (let column = span[0]; column < span[1]; column++) {
        visit(row * columns + column, left + (column + 0.5) * size, top + (row + 0.5) * size);
      }
    }
  }
}

function samples(curve, step) {
  const count = clamp(Math.ceil(lengthOf(curve) / step), 2, 400);
  return Array.from({ length: count + 1 }, (_, at) => pointAt(curve, at / count));
}

/** Where routes may run. */
export class Space {
  constructor(box, nodes) {
    this.nodes = new Raster(box, 6); // 1 near a node, 2 on it
    this.lines = new Raster(box, 6); // how many curves pass nearby
    this.visited = new Uint16Array(this.lines.cells.length);
    this.turn = 0;
    this.box = box;
    for (const node of nodes) {
      const { cells } = this.nodes;
      this.nodes.each(
        node.x,
        node.y,
        node.halfWidth + NODE_BERTH,
        node.halfHeight + NODE_BERTH,
        (at, x, y) => {
          const gap = clearance(node, { x, y });
          if (gap < NODE_BERTH) cells[at] = Math.max(cells[at], gap < 5 ? 2 : 1);
        },
      );
    }
  }

  reaches(curve) {
    const { x, y, width, height } = boxAround(curve);
    const { box } = this;
    return (
      x < box.x + box.width + MARGIN &&
      x + width > box.x - MARGIN &&
      y < box.y + box.height + MARGIN &&
      y + height > box.y - MARGIN
    );
  }

  /** The price of running along other curves and near nodes, but for the pills in `ends`. Stops at `limit`. */
  routeCost(curve, ends, limit) {
    const count = clamp(Math.ceil(lengthOf(curve) / ROUTE_STEP), 3, 120);
    let cost = 0;
    for (let step = 0; step <= count && cost < limit; step++) {
      const point = pointAt(curve, step / count);
      const at = this.lines.index(point.x, point.y);
      const near = this.nodes.cells[at];
      const gap = near ? Math.min(clearance(ends[0], point), clearance(ends[1], point)) : Infinity;
      if (gap > 0) cost += this.lines.cells[at];
      if (near && gap > NODE_BERTH + 5) cost += near === 2 ? THROUGH_NODE : 3;
    }
    return cost;
  }

  /** The price of the curves and nodes where a label is to stand. */
  boxCost({ x, y, halfWidth }) {
    let cost = 0;
    for (let across = -halfWidth; across <= halfWidth; across += ROUTE_STEP) {
      const at = this.lines.index(x + across, y);
      cost += this.lines.cells[at] + (this.nodes.cells[at] === 2 ? 2 : 0);
    }
    return cost;
  }

  /** Keeps curves away from a label's place, or with `by` = -1 no longer. */
  reserve({ x, y, halfWidth, halfHeight }, by = 1) {
    this.lines.each(x, y, halfWidth + 6, halfHeight + 6, (at) => {
      this.lines.cells[at] += 3 * by;
    });
  }

  /** Whether a curve runs through a node other than its ends. */
  blocks(curve, ends) {
    return samples(curve, ROUTE_STEP).some(
      (point) =>
        this.nodes.cells[this.nodes.index(point.x, point.y)] === 2 &&
        ends.every((end) => clearance(end, point) > 12),
    );
  }

  /** Adds a curve to the picture, or with `by` = -1 takes it out again. */
  route(curve, by = 1) {
    const { cells } = this.lines;
    const turn = ++this.turn;
    const visit = (at) => {
      if (this.visited[at] !== turn) cells[at] += by;
      this.visited[at] = turn;
    };
    for (const { x, y } of samples(curve, LINE_BERTH)) this.lines.each(x, y, LINE_BERTH, LINE_BERTH, visit);
  }
}

/** Where no label may stand: each cell holds the number of the link that passes it, or SOLID. */
export class Ink extends Raster {
  constructor(box, nodes) {
    super(box, 3, Uint16Array);
    for (const node of nodes) {
      this.each(node.x, node.y, node.halfWidth + 3, node.halfHeight + 3, (at, x, y) => {
        if (clearance(node, { x, y }) < 3) this.cells[at] = SOLID;
      });
    }
  }

  addCurve(curve, owner) {
    const { cells } = this;
    const visit = (at) => {
      if (cells[at] !== SOLID) cells[at] = cells[at] && cells[at] !== owner ? SHARED : owner;
    };
    for (const { x, y } of samples(curve, 4)) this.each(x, y, 3, 3, visit);
  }

  addBox({ x, y, halfWidth, halfHeight }) {
    const [first, last, top, bottom] = this.span(x, y, halfWidth, halfHeight);
    for (let row = top; row < bottom; row++)
      this.cells.fill(SOLID, row * this.columns + first, row * this.columns + last);
  }

  /** How many cells under the box, grown by `margin`, hold the `own` link, `other` links, and `solid` things. */
  under({ x, y, halfWidth, halfHeight }, margin, owner) {
    const { cells, columns } = this;
    const [first, last, top, bottom] = this.span(x, y, halfWidth + margin, halfHeight + margin);
    let [own, other, solid] = [0, 0, 0];
    for (let row = top; row < bottom; row++) {
      for (let at = row * columns + first; at < row * columns + last; at++) {
        if (!cells[at]) continue;
        if (cells[at] === SOLID) solid++;
        else if (cells[at] === owner) own++;
        else other++;
      }
    }
    return { own, other, solid };
  }
}

/** The box {x, y, width, height} around points and pills. */
export function boxAround(things) {
  let [left, top, right, bottom] = things.length ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 0, 0];
  for (const { x, y, halfWidth = 0, halfHeight = 0 } of things) {
    [left, right] = [Math.min(left, x - halfWidth), Math.max(right, x + halfWidth)];
    [top, bottom] = [Math.min(top, y - halfHeight), Math.max(bottom, y + halfHeight)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * The option of least `cost`: its `price`, by which options come sorted, plus `costOf(option, limit)`,
 * which may give up at the limit.
 */
export function cheapest(options, costOf) {
  let best = { cost: Infinity };
  for (const option of options) {
    if (option.price >= best.cost) break;
    const cost = option.price + costOf(option, best.cost - option.price);
    if (cost < best.cost) best = { ...option, cost };
  }
  return best;
}

export const byPrice = (options) => options.sort((one, other) => one.price - other.price);

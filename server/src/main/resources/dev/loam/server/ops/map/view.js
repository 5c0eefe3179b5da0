// The Leaflet map, and how its places relate to the world's. A number cannot hold a 64-bit coordinate, so the world's
// are BigInts, and Leaflet sees only offsets from an origin nearby: x as longitude, z as latitude.

export const COLUMN = 32;
export const TILE = 128;
export const MAX_LEVEL = 6;

/** In blocks. It is a corner of a tile at every level. */
export const origin = {x: 0n, z: 0n};

export const map = L.map('map', {
  crs: L.extend({}, L.CRS.Simple, {transformation: new L.Transformation(1, 0, 1, 0)}),
  minZoom: -MAX_LEVEL,
  maxZoom: 4,
  fadeAnimation: false,
  attributionControl: false,
});
L.control.scale({position: 'bottomright', imperial: false}).addTo(map);
new ResizeObserver(() => map.invalidateSize()).observe(map.getContainer());

/** The API gives a large coordinate as a string and a small one as a number; BigInt takes both. */
export const placeOf = (x, z) => L.latLng(Number(BigInt(z) - origin.z), Number(BigInt(x) - origin.x));

export const placeOfColumn = ({x, z}) => placeOf(x * BigInt(COLUMN), z * BigInt(COLUMN));

/** The address of the square that a place is in, among squares of this many blocks. */
export const squareAt = (place, blocks) => ({
  x: origin.x / BigInt(blocks) + BigInt(Math.floor(place.lng / blocks)),
  z: origin.z / BigInt(blocks) + BigInt(Math.floor(place.lat / blocks)),
});

export function visibleSquares(blocks) {
  const corner = squareAt(map.containerPointToLatLng([0, 0]), blocks);
  const last = squareAt(map.containerPointToLatLng(map.getSize()), blocks);
  return {...corner, width: Number(last.x - corner.x) + 1, depth: Number(last.z - corner.z) + 1};
}

export function goTo(x, z) {
  const corner = coordinate => BigInt(coordinate) & -BigInt(TILE << MAX_LEVEL);
  Object.assign(origin, {x: corner(x), z: corner(z)});
  // A reset makes every layer drop what it had drawn from the old origin.
  map.setView(placeOf(x, z), map.getZoom() ?? 0, {reset: true});
}

// Glicko-2 step by step from Glickman's "Example of the Glicko-2 system", with one match a period.
export interface Glicko2Rating {
  rating: number;
  deviation: number;
  volatility: number;
}

export const UNRATED: Glicko2Rating = { rating: 1500, deviation: 350, volatility: 0.06 };

const SCALE = 173.7178;
const TAU = 0.5;
const TOLERANCE = 1e-6;

export function winChance(player: Glicko2Rating, level: Glicko2Rating): number {
  return 1 / (1 + Math.exp((level.rating - player.rating) / SCALE));
}

/** Step 5, by the Illinois algorithm. */
function nextVolatility(sigma: number, phi: number, v: number, delta: number): number {
  const a = Math.log(sigma * sigma);
  const excess = delta * delta - phi * phi - v;
  const f = (x: number): number => {
    const ex = Math.exp(x);
    const total = phi * phi + v + ex;
    return (ex * (excess - ex)) / (2 * total * total) - (x - a) / (TAU * TAU);
  };
  let A = a;
  let B = excess > 0 ? Math.log(excess) : a - TAU;
  while (excess <= 0 && f(B) < 0) B -= TAU;
  let fA = f(A);
  let fB = f(B);
  while (Math.abs(B - A) > TOLERANCE) {
    const C = A + ((A - B) * fA) / (fB - fA);
    const fC = f(C);
    if (fC * fB <= 0) {
      A = B;
      fA = fB;
    } else {
      fA /= 2;
    }
    B = C;
    fB = fC;
  }
  return Math.exp(A / 2);
}

export function rate(self: Glicko2Rating, opponent: Glicko2Rating, score: number): Glicko2Rating {
  const phi = self.deviation / SCALE;
  const opponentPhi = opponent.deviation / SCALE;
  const g = 1 / Math.sqrt(1 + (3 * opponentPhi * opponentPhi) / (Math.PI * Math.PI));
  const expected = 1 / (1 + Math.exp((-g * (self.rating - opponent.rating)) / SCALE));
  const v = 1 / (g * g * expected * (1 - expected));
  const volatility = nextVolatility(self.volatility, phi, v, v * g * (score - expected));
  const variance = 1 / (1 / (phi * phi + volatility * volatility) + 1 / v);
  return {
    rating: self.rating + SCALE * variance * g * (score - expected),
    deviation: SCALE * Math.sqrt(variance),
    volatility,
  };
}

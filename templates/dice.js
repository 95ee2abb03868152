/* Dice such as 2d4+9, 2d20kl1 or d%: their lowest and highest totals, and a roll. Null if the text is not dice. */
function readDice(text) {
  const terms = String(text).toLowerCase().replace(/\s/g, "").replace(/\+?[−-]/g, "-").split(/(?=[+-])/);
  const pools = [];
  let bonus = 0;
  for (const term of terms) {
    const parts = /^([+-]?)(?:(\d*)d(\d+|%)(k([hl]?)(\d*))?|(\d+))$/.exec(term);
    if (!parts) return null;
    const [, sign, size, sides, keeps, end, kept, constant] = parts;
    const count = +(size || 1);
    if (constant) bonus += +(sign + constant);
    else pools.push({ sign: +(sign + 1), count, sides: sides === "%" ? 100 : +sides, kept: keeps ? +(kept || 1) : count, end });
  }
  if (pools.some((pool) => pool.count > 100 || pool.kept > pool.count || !pool.sides || pool.sides > 1000)) return null;
  const total = (face) =>
    pools.reduce((sum, pool) => {
      const faces = Array.from({ length: pool.count }, () => face(pool)).sort((a, b) => (pool.end === "l" ? a - b : b - a));
      return faces.slice(0, pool.kept).reduce((part, each) => part + pool.sign * each, sum);
    }, bonus);
  return {
    low: total((pool) => (pool.sign > 0 ? 1 : pool.sides)),
    high: total((pool) => (pool.sign > 0 ? pool.sides : 1)),
    roll: () => total((pool) => 1 + Math.floor(Math.random() * pool.sides)),
  };
}

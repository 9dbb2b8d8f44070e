/** What `GET /pools` should say of these levels, counted one by one. */
export function countPools(levels) {
  return [...new Set(levels.map(({ pool }) => pool))].sort().map((pool) => {
    const own = levels.filter((level) => level.pool === pool);
    return {
      pool,
      levels: own.length,
      active: own.filter(({ active, retired }) => active && !retired).length,
      retired: own.filter(({ retired }) => retired).length,
      withdrawn: own.filter(({ active, retired }) => !active && !retired).length,
      results: own.reduce((total, { results }) => total + results, 0),
    };
  });
}

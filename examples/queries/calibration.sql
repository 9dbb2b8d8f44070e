-- Forecast against win rate, in ten bins.
SELECT game, least(floor(forecast * 10), 9) AS bin, count(*) AS outcomes, avg(forecast) AS forecast,
  avg(CASE WHEN result = 'win' THEN 1e0 ELSE 0e0 END) AS win_rate
FROM outcomes
WHERE result IN ('win', 'loss') AND forecast IS NOT NULL
GROUP BY 1, 2
ORDER BY 1, 2

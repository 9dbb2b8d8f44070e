-- Players and outcomes on each day, in UTC. A device's clock can be wrong, so an implausible time gives way to the time of arrival.
SELECT game,
  CAST(CASE WHEN "time" BETWEEN TIMESTAMP '2002-01-01 00:00:00' AND received_at THEN "time" ELSE received_at END AS date) AS "day",
  count(DISTINCT player) AS players, count(*) AS outcomes
FROM outcomes
GROUP BY 1, 2
ORDER BY 1, 2

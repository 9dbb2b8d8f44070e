-- Each volunteer's answers that counted: how often they were right on gold, and matched the answer of a finished task.
SELECT a.game, a.player, count(*) AS answers, count(a.verdict) AS on_gold,
  avg(CASE a.verdict WHEN 'win' THEN 1e0 WHEN 'loss' THEN 0e0 END) AS right_on_gold,
  avg(CASE WHEN t.state IN ('agreed', 'decided') THEN CASE WHEN a.answer = t.answer THEN 1e0 ELSE 0e0 END END) AS matched
FROM answers a
LEFT JOIN tasks t ON t.game = a.game AND t.level = a.level
WHERE a.counted
GROUP BY 1, 2
ORDER BY 1, 3 DESC, 2

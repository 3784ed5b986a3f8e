-- Records which users have connected to one node, with 1, or left it, with 0, and renews that node's lease.
-- A report names the one that it builds on, if any. Returns 0 and records nothing unless that is the last one here.
local nodes, users = KEYS[1], KEYS[2]
local node, lease, previous, report = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]

if previous == '' then
  redis.call('UNLINK', users)
elseif redis.call('HGET', users, 'report') ~= previous then
  return 0
end
for i = 5, #ARGV, 2 do
  if ARGV[i + 1] == '1' then
    redis.call('HSET', users, ARGV[i], 1)
  else
    redis.call('HDEL', users, ARGV[i])
  end
end
redis.call('HSET', users, 'report', report)
redis.call('EXPIRE', users, lease)

local now = redis.call('TIME')[1]
redis.call('ZADD', nodes, now, node)
redis.call('ZREMRANGEBYSCORE', nodes, '-inf', now - lease - 1)
redis.call('EXPIRE', nodes, lease)
return 1

-- Records which users have connected to one node, with 1, or left it, with 0, and renews that node's lease.
-- A report builds on the earlier ones, which are counted. Returns 0 and records nothing if Redis has lost any of them.
local nodes, users = KEYS[1], KEYS[2]
local node, lease, earlier = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

if earlier == 0 then
  redis.call('UNLINK', users)
elseif tonumber(redis.call('HGET', users, 'reports')) ~= earlier then
  return 0
end
for i = 4, #ARGV, 2 do
  if ARGV[i + 1] == '1' then
    redis.call('HSET', users, ARGV[i], 1)
  else
    redis.call('HDEL', users, ARGV[i])
  end
end
redis.call('HSET', users, 'reports', earlier + 1)
redis.call('EXPIRE', users, lease)

local now = redis.call('TIME')[1]
redis.call('ZADD', nodes, now, node)
redis.call('ZREMRANGEBYSCORE', nodes, '-inf', now - lease - 1)
redis.call('EXPIRE', nodes, lease)
return 1

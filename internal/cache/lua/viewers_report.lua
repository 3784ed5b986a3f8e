-- Records one node's viewers of a room. The count expires, so a crashed node's viewers drop out.
local viewers, node, count, ttl = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])

redis.call('HSET', viewers, node, count .. ' ' .. (redis.call('TIME')[1] + ttl))
return redis.call('EXPIRE', viewers, ttl)

# Default caps, shared by every mode. A run is one consult task, one lead or one reviewed
# conversation. Dollars count only calls whose price is known, so calls and tokens are capped too.

day: { calls: 300, tokens: 10000000, dollars: 20 }
run: { calls: 150, tokens: 5000000, dollars: 10 }

# Per day, for the automatic review of each turn. A fallback advisor spends the allowance that the
# worker needs, and nobody has asked for these calls one by one.
fallback: { calls: 40 }

# For one reply from the `api` backend, thinking included.
outputTokens: 16000

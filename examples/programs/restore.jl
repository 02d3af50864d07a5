# Running `restore` under a broadcast leaves a worse `broadcast!` in the cache than fresh inference gives.
using LinearAlgebra

const means = [0.0, 1.0]
const spreads = [1.0, 0.5]

scale(x::Float64, mean::Float64, spread::Float64) = x * spread + mean

function restore(xs::Matrix{Float64})
    ys = similar(xs)
    broadcast!(scale, ys', xs', means', spreads')
    return ys
end

restore.((randn(2, 1), randn(2, 1)))

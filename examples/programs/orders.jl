struct Order
    quantity::Int
    price::Float64
end

const surcharge = Ref{Any}(1.5)

@noinline twice(x) = x + x
@noinline subtotal(order::Order) = order.quantity * order.price
@noinline steps(n::Int) = n <= 1 ? 0 : 1 + steps(n ÷ 2)
@noinline shipping(order::Order) = twice(steps(order.quantity)) + surcharge[]

function invoice(first::Order, repeats::Int)
    total = 0.0
    for _ in 1:repeats
        total += subtotal(first)
    end
    total > 100 && return twice(total)
    return total + shipping(first)
end

function guarded(x)
    try
        return sqrt(x)
    catch
        return -1.0
    end
end

# Prints views of orders.jl: `tree`, `forms` or `trace`.
using InteractiveUtils
include_string(Main, read("orders.jl", String), "orders.jl")

"Prints the typed IR of a signature, then that of each function of ours that it invokes."
function print_tree(signature::Type, seen::Set{Any} = Set{Any}())::Nothing
    signature in seen && return
    push!(seen, signature)
    instance = Core.Compiler.specialize_method(Base._which(signature))
    typed = only(Base.code_typed_by_type(signature))
    println(instance, "\n  from ", instance.def, "\n", sprint(show, "text/plain", typed), "\n")
    for statement in typed.first.code
        Meta.isexpr(statement, :invoke) || continue
        callee = statement.args[1] isa Core.MethodInstance ? statement.args[1] : statement.args[1].def
        callee.def.module === Main && print_tree(callee.specTypes, seen)
    end
end

function print_forms()::Nothing
    for command in ["@code_warntype invoice(Order(2, 3.0), 4)", "@code_lowered steps(9)",
                    "@code_typed debuginfo=:source shipping(Order(2, 3.0))", "@code_typed optimize=false steps(9)",
                    "@code_typed guarded(2.0)", "Base.code_ircode(steps, (Int,))"]
        println("julia> ", command)
        result = eval(Meta.parse(command))
        println(result === nothing ? "" : sprint(show, "text/plain", result) * "\n")
    end
end

function print_trace()::Nothing
    surcharge[] = "free"
    try
        invoice(Order(1, 1.0), 1)
    catch
        Base.show_backtrace(stdout, stacktrace(catch_backtrace())[1:2])
        println()
    end
end

Dict("tree" => () -> print_tree(Tuple{typeof(invoice),Order,Int}), "forms" => print_forms, "trace" => print_trace)[ARGS[1]]()

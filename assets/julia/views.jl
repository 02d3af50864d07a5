# The views of one method instance, as text that irdive reads like any dump.

"Typed bodies as they were printed, so that a statement's position finds the same statement."
const BODIES = Tuple{MethodInstance,Core.CodeInfo}[]

function interpreter(is_fresh::Bool)::CC.AbstractInterpreter
    is_fresh || return CC.NativeInterpreter()
    haskey(PARTS, "fresh") && include_string(@__MODULE__, pop!(PARTS, "fresh"), "irdive-fresh.jl")
    return Base.invokelatest(() -> FreshInterpreter())
end

"The code and its return type."
function inferred(interpreter::CC.AbstractInterpreter, instance::MethodInstance, optimise::Bool)::Pair{Core.CodeInfo,Any}
    target = VERSION < v"1.11-" ? (instance.def, instance.specTypes, instance.sparam_vals) : (instance,)
    result = Base.invokelatest(CC.typeinf_code, interpreter, target..., optimise)
    code = result isa Tuple ? result[1] : result
    code === nothing && throw(Refusal("Julia cannot infer $(signature(instance)), as may be for a generated function"))
    return code => (result isa Tuple ? result[2] : code.rettype)
end

function effects(interpreter::CC.AbstractInterpreter, instance::MethodInstance)::String
    target = VERSION < v"1.11-" ? (instance.def, instance.specTypes, instance.sparam_vals) : (instance,)
    frame = Base.invokelatest(CC.typeinf_frame, interpreter, target..., true)
    frame === nothing && return "(unknown)"
    thrown = hasproperty(frame.result, :exc_result) ? CC.widenconst(frame.result.exc_result) : Union{}
    return repr(frame.result.ipo_effects) * (thrown === Union{} ? "" : " (↑::$thrown)")
end

function call_effects(interpreter::CC.AbstractInterpreter, instance::MethodInstance, code::Core.CodeInfo, position::Int)::String
    targets = reached_if_known(instance, code, position)
    return length(targets) == 1 ? "   " * effects(interpreter, only(targets)) : ""
end

function costs(interpreter::CC.AbstractInterpreter, instance::MethodInstance, code::Core.CodeInfo)::Vector{Int}
    found = zeros(Int, length(code.code))
    penalties = VERSION < v"1.11-" ? (false,) : ()
    parameters = Base.invokelatest(CC.OptimizationParams, interpreter)
    CC.statement_costs!(found, code.code, code, CC.sptypes_from_meth_instance(instance), penalties..., parameters)
    return found
end

"`before` and `after` give the words around each statement."
function listing(code::Core.CodeInfo, has_notes::Bool, before::Function, after::Function)::String
    notes = Base.IRShow.__debuginfo[has_notes ? :source : :none](code)
    marked(io::IO, indent::String, position::Int)::String = notes(io, indent, position) * (position > 0 ? "\1$position\1" : "")
    buffer = IOBuffer()
    context = IOContext(buffer, :limit => true, :SOURCE_SLOTNAMES => Base.sourceinfo_slotnames(code))
    Base.IRShow.show_ir(context, code, Base.IRShow.IRShowConfig(marked))
    function unmarked(line::AbstractString)::String
        parts = split(line, '\1'; limit = 3)
        length(parts) == 3 || return line
        position = parse(Int, parts[2])
        return parts[1] * before(position) * parts[3] * after(position)
    end
    # Some constants print over many lines.
    text = replace(String(take!(buffer)), r"\n(?![^\n]*\x01|[ │┌└]*(@ |\n|\z)) *" => " ")
    return join(map(unmarked, split(text, '\n')), '\n')
end

"Returns the body's number and its text."
function typed(id::String, shown::String, flags::String...)::Vector{String}
    instance, is_fresh = numbered(id), "fresh" in flags
    engine = interpreter(is_fresh)
    code, returned = inferred(engine, instance, "optimised" in flags)
    head = ["MethodInstance for $(signature(instance))", "  from $(instance.def)", "  shown $shown"]
    before = after = Returns("")
    if "costs" in flags && "optimised" in flags
        cost = costs(engine, instance, code)
        push!(head, "  inlining costs $(sum(min.(cost, 10_000))) in all, and each statement's stands before it")
        before = position -> lpad(min(cost[position], 10_000), 3) * " "
    end
    if "effects" in flags
        push!(head, "  effects $(effects(interpreter(is_fresh), instance))")
        after = position -> call_effects(engine, instance, code, position)
    end
    push!(BODIES, (instance, code))
    text = join([head; "CodeInfo("; listing(code, "notes" in flags, before, after) * ") => $returned"], '\n')
    return [string(length(BODIES)), text]
end

function compiled(instance::MethodInstance, is_native::Bool)::String
    Base.isdispatchtuple(instance.specTypes) || println(stderr, "Warning: the argument types are not concrete, so Julia may run other code than this.")
    source = VERSION < v"1.11-" ? Base.get_world_counter() : first(inferred(interpreter(false), instance, true))
    options = Base.CodegenParams(; debug_info_kind = Cint(0), safepoint_on_entry = false, gcstack_arg = false,
                                 (VERSION < v"1.11-" ? () : (:debug_info_level => Cint(2),))...)
    is_native && return InteractiveUtils._dump_function_native_assembly(instance, source, false, :intel, :source, false, false, options)
    return InteractiveUtils._dump_function_llvm(instance, source, false, true, false, true, :source, options)
end

llvm(id::String)::Vector{String} = ["", compiled(numbered(id), false)]
native(id::String)::Vector{String} = ["", "Native code of $(signature(numbered(id)))\n" * compiled(numbered(id), true)]

function source(id::String)::Vector{String}
    method = numbered(id).def
    file, line = try
        functionloc(method)
    catch
        nothing, 0
    end
    file !== nothing && isfile(file) || throw(Refusal("the source of this method is not in a file"))
    text = join(Iterators.drop(eachline(file), line - 1), '\n')
    _, stop = Meta.parse(text, 1; raise = false)
    return ["", "Source of $(signature(numbered(id))), at $file:$line\n" * text[1:prevind(text, stop)]]
end

# An interpreter with a cache of its own, which starts empty. Defining one makes Julia compile much
# of its compiler again, so this is loaded only on demand.

mutable struct Cache
    const entries::IdDict{MethodInstance,Core.CodeInstance}
end

struct FreshInterpreter <: CC.AbstractInterpreter
    native::CC.NativeInterpreter
    cache::Cache
end

FreshInterpreter()::FreshInterpreter = FreshInterpreter(CC.NativeInterpreter(), Cache(IdDict()))

CC.InferenceParams(fresh::FreshInterpreter) = CC.InferenceParams(fresh.native)
CC.OptimizationParams(fresh::FreshInterpreter) = CC.OptimizationParams(fresh.native)
CC.get_inference_cache(fresh::FreshInterpreter) = CC.get_inference_cache(fresh.native)

if VERSION < v"1.11-"
    const CacheView = CC.WorldView{Cache}
    CC.get_world_counter(fresh::FreshInterpreter) = fresh.native.world
    CC.code_cache(fresh::FreshInterpreter) = CC.WorldView(fresh.cache, CC.WorldRange(fresh.native.world))
    CC.get(view::CacheView, instance::MethodInstance, default::Any) = get(view.cache.entries, instance, default)
    CC.getindex(view::CacheView, instance::MethodInstance) = view.cache.entries[instance]
    CC.haskey(view::CacheView, instance::MethodInstance) = haskey(view.cache.entries, instance)
    CC.setindex!(view::CacheView, code::Core.CodeInstance, instance::MethodInstance) = setindex!(view.cache.entries, code, instance)
else
    CC.get_inference_world(fresh::FreshInterpreter) = fresh.native.world
    CC.cache_owner(fresh::FreshInterpreter) = fresh.cache
end

fn main() -> std::process::ExitCode {
    irdive::main()
}

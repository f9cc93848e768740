//! The `toolprism` program.

fn main() -> std::process::ExitCode {
    toolprism::cli::main()
}

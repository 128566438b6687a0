
// Added to the end of a Rust bot that ran out of time, to run it again. At SIGUSR2 it logs its calls, innermost first.
mod arena_tracer {
    const SIGUSR2: i32 = 12;

    extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
        fn write(descriptor: i32, data: *const u8, length: usize) -> isize;
        fn _exit(status: i32) -> !;
    }

    extern "C" fn log_calls(_: i32) {
        let calls = std::backtrace::Backtrace::force_capture().to_string();
        unsafe {
            write(2, calls.as_ptr(), calls.len()); // Not through stderr's stream, which the bot may be using.
            _exit(1);
        }
    }

    extern "C" fn watch() {
        unsafe { signal(SIGUSR2, log_calls) };
    }

    #[used]
    #[link_section = ".init_array"]
    static AT_THE_START: extern "C" fn() = watch;
}

// {{banner}}
//
// The driver. It runs on a thread with the largest stack that it can get, up to 1 GiB.

use std::{process::ExitCode, thread};

// Room for the frames that follow the last test of the stack.
const MARGIN: usize = 4 << 20;

fn main() -> ExitCode {
    let mut size = 1 << 30;
    loop {
        let serve = move || {{m}}::serve_requests(size - MARGIN);
        match thread::Builder::new().stack_size(size).spawn(serve) {
            Ok(driver) => return driver.join().unwrap_or(ExitCode::FAILURE),
            Err(_) if size > 2 * MARGIN => size /= 2,
            Err(error) => {
                eprintln!("FLANG_MEMORY: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
}

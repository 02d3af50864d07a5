fn lightest(weights: &[u32]) -> u32 {
    *weights.iter().min().expect("the pallet is empty")
}

fn main() {
    let loader = std::thread::Builder::new().name("loader".into()).spawn(|| lightest(&[]));
    let _ = loader.unwrap().join();
}

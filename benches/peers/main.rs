//! Times `nqueens` against its peers in one run, and prints medians as a Markdown table.
//!
//! `cargo bench -- NAME...` runs some of the groups. `docs/performance.md` lists what they need.

mod against_release;
mod baselines;
mod beyond;
mod classic;
mod groups;
mod least;
mod listing;
mod marking;
mod structured;
mod tight;
mod timing;

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    if baselines::run_if_named(&names) {
        return;
    }
    let bench = timing::Bench::new();
    println!("| Work | Ours | Peer | Its time | Ratio |\n|---|---|---|---|---|");
    for (name, group) in groups::ALL {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            group(&bench);
        }
    }
}

pub(crate) mod surface;
mod swap_chain;

//! Moves data from main memory to the GPU, and owns it there.
//!
//! It records copies, and draws nothing. `textures.rs` and `meshes.rs` follow their stores' queues
//! of changes. `packet.rs` copies what workers wrote into the blocks of `staging_pool.rs` to the
//! buffers of `packet_buffers.rs`, and has `scatter.rs` write the slots that lie apart.

pub(crate) mod bindings;
pub(crate) mod materials;
pub(crate) mod meshes;
pub(crate) mod packet;
pub(crate) mod packet_buffers;
pub(crate) mod scatter;
pub(crate) mod segmented_buffer;
pub(crate) mod staging_pool;
pub(crate) mod textures;

pub(crate) mod meshes;
pub(crate) mod packet;
pub(crate) mod packet_buffers;
pub(crate) mod segmented_buffer;
pub(crate) mod staging_pool;
pub(crate) mod textures;

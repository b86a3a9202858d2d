//! The largest models that are accepted. Each limit is checked before the memory is taken.

/// Bytes in a model's file, or in one file that it names.
pub const FILE_BYTES: usize = 1 << 30;
/// Nodes in the file.
pub const NODES: usize = 100_000;
/// Joints, summed over the skins in use. A rigid part counts as one.
pub const JOINTS: usize = 16_384;
/// Vertices, summed over every primitive of every node.
pub const VERTICES: usize = 2_000_000;
/// Triangles, summed likewise.
pub const TRIANGLES: usize = 4_000_000;
/// Clips in the file.
pub const CLIPS: usize = 4_096;
/// The length of a clip, in seconds.
pub const CLIP_SECONDS: usize = 3_600;
/// Keys, summed over every channel of every clip.
pub const KEYS: usize = 8_000_000;
/// Frames after resampling, summed over the clips.
pub const FRAMES: usize = 1_000_000;
/// Frames after resampling times the numbers that change from frame to frame.
pub const FRAME_VALUES: usize = 64_000_000;
/// Bytes that meshopt or Draco data may decode to, summed over the file.
pub const DECODED_BYTES: usize = 1 << 28;
/// Pixels in one texture, which is 8,192 by 8,192.
pub const TEXTURE_PIXELS: usize = 1 << 26;
/// Pixels, summed over the base-colour textures.
pub const ALL_TEXTURE_PIXELS: usize = 1 << 29;
/// Vertices in a model that moves only by morph targets.
pub const MORPH_VERTICES: usize = 50_000;
/// Its vertices times its frames.
pub const MORPH_POSITIONS: usize = 8_000_000;

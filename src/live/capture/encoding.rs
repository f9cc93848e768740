//! Compressed bodies, unpacked within a limit.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};

use super::Refusal;

/// A `Content-Encoding` that can be read.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(super) enum Encoding {
    Identity,
    #[strum(serialize = "gzip", serialize = "x-gzip")]
    Gzip,
    Zstd,
}

impl Encoding {
    pub fn named(header: Option<&str>) -> Result<Self, Refusal> {
        header.map_or(Ok(Self::Identity), |name| name.trim().parse().map_err(|_| Refusal::Compressed))
    }

    /// Stops as soon as it has more than `limit` bytes.
    pub fn unpack(self, body: Vec<u8>, limit: usize) -> Result<Vec<u8>, Refusal> {
        let mut unpacked = Vec::new();
        match self {
            Self::Identity => return Ok(body),
            Self::Gzip => append(MultiGzDecoder::new(body.as_slice()), &mut unpacked, limit)?,
            Self::Zstd => append_frames(&body, &mut unpacked, limit)?,
        }
        Ok(unpacked)
    }
}

/// A zstd body is any number of frames, and the decoder reads one.
fn append_frames(mut rest: &[u8], unpacked: &mut Vec<u8>, limit: usize) -> Result<(), Refusal> {
    while !rest.is_empty() {
        match StreamingDecoder::new(&mut rest) {
            Ok(mut frame) => {
                append(&mut frame, unpacked, limit)?;
                let stated = frame.decoder.get_checksum_from_data();
                if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
                    return Err(Refusal::Damaged);
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                rest = rest.get(length as usize..).ok_or(Refusal::Damaged)?;
            }
            Err(_) => return Err(Refusal::Damaged),
        }
    }
    Ok(())
}

fn append(decoder: impl Read, unpacked: &mut Vec<u8>, limit: usize) -> Result<(), Refusal> {
    let room = limit - unpacked.len();
    decoder.take(room as u64 + 1).read_to_end(unpacked).map_err(|_| Refusal::Damaged)?;
    if unpacked.len() > limit { Err(Refusal::TooLarge) } else { Ok(()) }
}

#[cfg(test)]
#[allow(clippy::unwrap_used)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    const PLAIN: [u8; 1000] = [b'a'; 1000];

    fn zstd() -> Vec<u8> {
        compress_to_vec(PLAIN.as_slice(), CompressionLevel::Fastest)
    }

    fn gzip() -> Vec<u8> {
        let mut packed = Vec::new();
        GzEncoder::new(PLAIN.as_slice(), Compression::fast()).read_to_end(&mut packed).unwrap();
        packed
    }

    #[test]
    fn the_limit_counts_all_parts_together() {
        for (encoding, part) in [(Encoding::Gzip, gzip()), (Encoding::Zstd, zstd())] {
            assert_eq!(encoding.unpack(part.repeat(3), 3000).unwrap(), PLAIN.repeat(3));
            assert!(matches!(encoding.unpack(part.repeat(3), 2999), Err(Refusal::TooLarge)));
        }
    }

    #[test]
    fn a_body_that_is_cut_short_or_fails_its_checksum_is_damaged() {
        for (encoding, mut body) in [(Encoding::Gzip, gzip()), (Encoding::Zstd, zstd())] {
            assert!(matches!(encoding.unpack(body[..body.len() / 2].to_vec(), 3000), Err(Refusal::Damaged)));
            *body.last_mut().unwrap() ^= 1;
            assert!(matches!(encoding.unpack(body, 3000), Err(Refusal::Damaged)));
        }
    }

    #[test]
    fn a_skippable_frame_is_skipped() {
        let body = [b"\x50\x2a\x4d\x18\x02\0\0\0hi".as_slice(), &zstd()].concat();
        assert_eq!(Encoding::Zstd.unpack(body, 3000).unwrap(), PLAIN);
    }
}

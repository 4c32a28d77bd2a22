//! Bytes that can be read again from any position.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const GZIP: &[u8] = &[0x1f, 0x8b];

pub(crate) type Reader = Box<dyn Read + Send>;

/// An open file. Clones share it, each with a position of its own.
#[derive(Clone)]
pub(crate) struct Source {
    file: Arc<Mutex<File>>,
    position: u64,
    len: u64,
    modified: Option<SystemTime>,
}

impl Source {
    /// Standard input, which is `-`, and other streams are first copied to a nameless file.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Self::spool(io::stdin().lock());
        }
        let file = File::open(path)?;
        if file.metadata()?.is_file() { Self::new(file) } else { Self::spool(file) }
    }

    pub(crate) fn spool(mut stream: impl Read) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut stream, &mut file)?;
        Self::new(file)
    }

    fn new(file: File) -> io::Result<Self> {
        let about = file.metadata()?;
        let (len, modified) = (about.len(), about.modified().ok());
        Ok(Self { file: Arc::new(Mutex::new(file)), position: 0, len, modified })
    }

    pub(crate) fn size(&self) -> u64 {
        self.len
    }

    pub(crate) fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    /// Whether the file was written to since it was opened.
    pub(crate) fn has_changed(&self) -> io::Result<bool> {
        let about = self.file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?;
        Ok((about.len(), about.modified().ok()) != (self.len, self.modified))
    }

    pub(crate) fn is_gzip(&self) -> io::Result<bool> {
        Ok(head(self.at(0), GZIP.len())? == GZIP)
    }

    /// The bytes from the start, decompressed if need be.
    pub(crate) fn unpacked(&self) -> io::Result<Reader> {
        Ok(match self.is_gzip()? {
            true => Box::new(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, self.at(0)))),
            false => Box::new(self.at(0)),
        })
    }

    /// The text as UTF-8, which is not checked here if it needs no conversion.
    pub(crate) fn text(&self, encoding: Option<&'static Encoding>) -> io::Result<Reader> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        Ok(Box::new(decoder.build(self.unpacked()?)))
    }
}

/// Up to `len` bytes.
pub(crate) fn head(reader: impl Read, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len.min(1 << 20));
    reader.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let len = file.read(buffer)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

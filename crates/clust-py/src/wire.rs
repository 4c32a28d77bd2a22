//! Values as bytes that travel between workers.

use clust::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    postcard::to_vec(value).map_err(|error| Error::External { message: error.to_string() })
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|error| Error::External {
        message: format!("cannot read a worker's message ({error}); install one clust on all"),
    })
}

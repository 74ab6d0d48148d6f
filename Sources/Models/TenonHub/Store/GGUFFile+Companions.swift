package import FoundationEssentials
package import TenonGGUF

extension GGUFFile {
    /// The projector beside the model, which lets it see. One that was made for another width is not its own.
    package var projector: URL? {
        let folder = url.deletingLastPathComponent()
        let listing = GGUFListing(folder: folder)
        let width = metadata["\(architecture).embedding_length"]?.integer
        return listing.model(tagged: url.lastPathComponent).map(listing.projectors)?.map { folder.appending(path: $0) }
            .first { candidate in
                guard let keys = try? GGUFFile(candidate).metadata, keys["clip.has_vision_encoder"]?.bool == true else {
                    return false
                }
                // The earliest projectors, which had a text encoder's key too, meant another size by this one.
                return keys["clip.has_text_encoder"] != nil
                    || keys["clip.vision.projection_dim"]?.integer ?? width == width
            }
    }
}

import TenonSupport
import Testing

struct CredentialTests {
    @Test(arguments: [
        "API_TOKEN=sesame serve", "serve --api-key sesame", "serve --password 'open sesame'", "serve --auth=sesame",
        "serve --header 'Authorization: Bearer sesame'", #"serve -H "X-Api-Key: sesame""#,
        #"serve --config '{"apiKey": "sesame"}'"#, "serve https://sesame@git.example/r",
        "postgres://ada:sesame@db/shop",
        "https://mcp.example/?key=sesame&a=1", "https://mcp.example/s/sesame0123456789abcdefghij/mcp",
        "serve ghp_sesame0123456789abcdef",
    ])
    func aCredentialIsHidden(text: String) {
        #expect(!text.hidingCredentials.contains("sesame") && text.hidingCredentials.contains(String.hiddenCredential))
    }

    @Test(arguments: [
        "npx -y @acme/server-files /tmp/0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f", "serve --author ada --no-auth --port 80",
        "http://127.0.0.1:8080/v1", "python3 keys/server.py", "uvx mcp-server-git --repository .",
    ])
    func anOrdinaryCommandStays(text: String) { #expect(text.hidingCredentials == text) }
}

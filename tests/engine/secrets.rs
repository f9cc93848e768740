//! Only what is known to be harmless is shown of a server or a built-in tool.

use serde_json::json;
use toolprism::{Catalog, LoadError, LoadErrorKind, Secret, Server, Transport};

use crate::whole::file;

fn servers(loaded: Result<Catalog, LoadError>) -> Vec<Server> {
    match loaded.err().map(|error| error.kind) {
        Some(LoadErrorKind::Servers(servers)) => servers,
        other => panic!("not a configuration: {other:?}"),
    }
}

fn load(text: &str) -> Result<Catalog, LoadError> {
    Catalog::from_bytes("in.txt", text.as_bytes())
}

#[test]
fn each_clients_configuration_is_recognised_before_anything_else() {
    let server = json!({"command": "run", "args": ["-v"], "env": {"KEY": "hunter2", "UNSET": null}});
    let opencode = json!({"type": "local", "command": ["run", "-v"], "environment": {"KEY": "hunter2"}});
    let expected = Transport::Command {
        program: "run".into(),
        arguments: vec![Secret::new("-v")],
        environment: vec![("KEY".into(), Secret::new("hunter2"))],
        folder: None,
    };
    for text in [
        json!({"$schema": "https://example.com/settings.json", "mcpServers": {"a": server}}).to_string(),
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "servers": {"a": server}}).to_string(),
        json!({"$schema": "https://opencode.ai/config.json", "mcp": {"a": opencode}, "tools": {"write": false}})
            .to_string(),
        json!({"mcp": {"servers": {"a": server}}, "tools": [{"name": "read"}]}).to_string(),
        json!({"context_servers": {"a": {"command": {"path": "run", "args": ["-v"], "env": {"KEY": "hunter2"}}}}})
            .to_string(),
        "[mcp_servers.a]\ncommand = 'run'\nargs = ['-v']\nenv = { KEY = 'hunter2' }".to_owned(),
    ] {
        assert_eq!(servers(load(&text)), [Server { name: "a".into(), transport: expected.clone() }], "{text}");
    }
    let without_servers = json!({"$schema": "https://opencode.ai/config.json", "provider": {"apiKey": "hunter2"}});
    assert!(matches!(load(&without_servers.to_string()).err().unwrap().kind, LoadErrorKind::NoTools));
}

#[test]
fn a_summary_has_only_the_program_or_the_host() {
    let mut all = servers(file("server-secrets.json"));
    let urls =
        ["https://me:SECRET@a.test:81/SECRET?k=SECRET", "https://me:SECRET/pw@a.test/", "https://a.test/@me/SECRET"];
    for url in urls {
        all.extend(servers(load(&json!({"servers": {"web": {"url": url, "headers": {"Key": "SECRET"}}}}).to_string())));
    }
    let lines: Vec<_> = all.iter().map(|server| format!("{}: {}", server.name, server.transport.summary())).collect();
    insta::assert_snapshot!(lines.join("\n"), @r"
    pg: some-server •••
    pgslash: some-server •••
    mysql: some-server •••
    cursor: env •••
    sh: sh •••
    smithery: some-server •••
    stripe: some-server •••
    env: API=••• some-server
    web: https://a.test:81 Key: •••
    web: https://••• Key: •••
    web: https://a.test Key: •••
    ");
    assert!(!format!("{all:?}").contains("SECRET"));
}

#[test]
fn an_echo_of_any_part_of_what_a_server_was_given_is_masked() {
    let all = servers(file("server-secrets.json"));
    for (name, echo, expected) in [
        ("pg", "password SECRETpw was refused", "password ••• was refused"),
        ("pgslash", "bad user app:SECRET/pw", "bad user •••"),
        ("mysql", "unknown option --pat ghp_SECRETabc", "unknown option --pat •••"),
        ("cursor", "key SECRETkey123, SECRETtok", "key •••, •••"),
        ("smithery", r#"\"SECRETkey\""#, r#"\"•••\""#),
        ("stripe", "no user SECRET with pw12", "no user ••• with •••"),
        ("env", "sent U0VDUkVUZW52", "sent •••"),
    ] {
        let server = all.iter().find(|server| server.name == name).unwrap();
        assert_eq!(server.transport.masked(echo), expected);
    }
}

#[test]
fn a_secret_is_masked_wherever_it_was_cut_and_ordinary_words_stay() {
    let env = json!({"KEY": "sk-Q7mZp2LxVr9TbWn4", "MODE": "production", "PASS": "correcthorsebattery", "CN": "密码是天王盖地虎"});
    let text = json!({"mcpServers": {"a": {"command": "run", "args": ["--token=J8dk3Hs0"], "env": env}}}).to_string();
    let transport = &servers(load(&text))[0].transport;
    for (echo, expected) in [
        ("key sk-Q7mZp2LxV...", "key •••..."),
        ("key ****bWn4, or xxxxbWn4", "key ****•••, or xxxx•••"),
        ("sk-Q…p2Lx", "•••…•••"),
        ("pass corre... or iscorrecthorse", "pass •••... or is•••"),
        ("是天王盖…", "•••…"),
        ("ConnectionError: the token J8dk has no section", "ConnectionError: the token ••• has no section"),
    ] {
        assert_eq!(transport.masked(echo), expected);
    }
}

#[test]
fn a_list_masks_built_in_tools_and_says_so_when_it_is_loaded() {
    let beside_declarations = json!({"tools": [
        {"functionDeclarations": [{"name": "f"}], "search": {"api_key": "SECRET"}, "mcpServers": [{"url": "SECRET"}]},
        {"one": {"key": "SECRET"}, "two": {"key": "SECRET"}},
    ]});
    for catalog in [file("built-in-secrets.json").unwrap(), load(&beside_declarations.to_string()).unwrap()] {
        let list = catalog.to_mcp();
        let again = load(&list).unwrap();
        let names = |catalog: &Catalog| catalog.tools().iter().map(|tool| tool.name().to_owned()).collect::<Vec<_>>();
        assert!(!list.contains("SECRET"), "{list}");
        assert_eq!(names(&again), names(&catalog));
        assert!(again.notices()[0].contains("masked settings"));
    }
}

#[test]
fn a_secret_is_masked_in_base64_whatever_stands_before_it() {
    use base64::Engine;

    let secret = "sk-abcDEF123456xyz789";
    let environment = vec![("API_KEY".into(), Secret::new(secret))];
    let server = Transport::Command { program: "run".into(), arguments: Vec::new(), environment, folder: None };
    for (user, shown) in [("u:", "dTp"), ("us:", "dXM6"), ("use:", "dXNlOn")] {
        let encoded = base64::prelude::BASE64_STANDARD_NO_PAD.encode(format!("{user}{secret}"));
        assert_eq!(server.masked(&format!("Basic {encoded}")), format!("Basic {shown}•••"));
    }
}

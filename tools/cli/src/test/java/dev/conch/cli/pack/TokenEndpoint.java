package dev.conch.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;

/** An OAuth server on loopback, which gives one client a signed token and anyone its public key. */
final class TokenEndpoint implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  TokenEndpoint(String client, String secret) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair pair = generator.generateKeyPair();
    RSAPublicKey key = (RSAPublicKey) pair.getPublic();
    String keys =
        "{\"keys\": [{\"kty\": \"RSA\", \"kid\": \"1\", \"n\": \"%s\", \"e\": \"%s\"}]}"
            .formatted(encode(key.getModulus()), encode(key.getPublicExponent()));
    String grant = "{\"access_token\": \"%s\"}".formatted(token(client, pair));
    String login =
        "Basic " + Base64.getEncoder().encodeToString((client + ":" + secret).getBytes(UTF_8));
    server.createContext("/keys", exchange -> answer(exchange, 200, keys));
    server.createContext(
        "/token",
        exchange -> {
          boolean known = login.equals(exchange.getRequestHeaders().getFirst("Authorization"));
          answer(exchange, known ? 200 : 401, known ? grant : "{}");
        });
    server.start();
  }

  private static String token(String subject, KeyPair pair) throws Exception {
    long now = Instant.now().getEpochSecond();
    String claims =
        "{\"sub\": \"%s\", \"aud\": \"kafka\", \"iat\": %d, \"exp\": %d}"
            .formatted(subject, now, now + 3600);
    String signed =
        encode("{\"alg\": \"RS256\", \"kid\": \"1\"}".getBytes(UTF_8))
            + "."
            + encode(claims.getBytes(UTF_8));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(pair.getPrivate());
    signature.update(signed.getBytes(UTF_8));
    return signed + "." + encode(signature.sign());
  }

  private static String encode(BigInteger number) {
    return encode(number.toByteArray());
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static void answer(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

package dev.conch.deploy.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.conch.kafka.Broker;
import dev.conch.redis.RedisAddress;
import dev.conch.redis.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Follows a page of the manual as its reader would. Marks come after a fence's language.
 *
 * <p>{@code sh} is run: it {@code fails}, or we {@code retry} it, or it needs a {@code cluster}, or
 * it is {@code setup} for that. Any other block is a {@code file=PATH} to save (or to patch, as a
 * {@code diff}), {@code shows=PATH} in part, is {@code output} (perhaps {@code unordered}) of the
 * command before, or is an {@code illustration}. HTML comments list {@code needs: PROGRAMS}, Kafka
 * {@code topics: NAMES}, and {@code ports: NUMBERS} that free ones replace.
 */
public final class Page {
  static final Path ROOT = Path.of(System.getProperty("conch.root"));
  private static final Path README = ROOT.resolve("README.md");

  /** Where the pages run. With a {@code nimbus}, only the commands for a cluster do. */
  public record Site(Path folder, Callable<Broker> broker, String nimbus, Map<String, String> env) {
    boolean runs(Block command) {
      return nimbus.isEmpty()
          ? !command.has("cluster")
          : command.has("cluster") || command.has("setup");
    }
  }

  private final Path file;
  private final Site site;
  private String markdown;

  private Page(Path file, Site site) throws IOException {
    this.file = file;
    this.site = site;
    markdown = Files.readString(file);
  }

  /** Starts the pages side by side. {@code -Dpage=WORD} chooses those with that in their name. */
  public static List<DynamicTest> followAll(Site site) throws IOException {
    List<Path> files = new ArrayList<>(List.of(ROOT.resolve("docs/tutorial.md"), README));
    try (Stream<Path> guides = Files.list(ROOT.resolve("docs/guides"))) {
      guides.filter(guide -> guide.toString().endsWith(".md")).sorted().forEach(files::add);
    }
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : files) {
      String name = ROOT.relativize(file).toString();
      if (!name.contains(System.getProperty("page", ""))) {
        continue;
      }
      Page page = new Page(file, site);
      if (site.nimbus().isEmpty() || page.blocks().stream().anyMatch(b -> b.has("cluster"))) {
        Future<?> followed = threads.submit(page::follow);
        tests.add(DynamicTest.dynamicTest(name, () -> await(followed)));
      }
    }
    threads.shutdown();
    return tests;
  }

  private static void await(Future<?> followed) throws Throwable {
    try {
      followed.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  private List<Block> blocks() {
    return Block.parse(markdown);
  }

  private List<String> listed(String key) {
    return Pattern.compile("<!-- " + key + ": (.*?) -->")
        .matcher(markdown)
        .results()
        .flatMap(comment -> Stream.of(comment.group(1).split(" ")))
        .toList();
  }

  private Void follow() throws Exception {
    Path scratch = Files.createTempDirectory(site.folder(), "page");
    Path folder = file.equals(README) ? ROOT : Files.createDirectory(scratch.resolve("work"));
    try (Terminal terminal = new Terminal(folder, scratch, site.env());
        RedisServer redis = markdown.contains("localhost:6379") ? startRedis(scratch) : null) {
      for (String program : listed("needs")) {
        assumeTrue(
            "1".equals(System.getenv("CONCH_SKIP_NOTHING"))
                || terminal.run("command -v " + program).succeeded(),
            program + " is not installed");
      }
      if (redis != null) {
        markdown = markdown.replace("localhost:6379", "127.0.0.1:" + redis.port());
      }
      useOwnServers();
      List<Block> blocks = blocks();
      for (int at = 0; at < blocks.size(); at++) {
        Block block = blocks.get(at);
        boolean shown =
            block.isCommand() && at + 1 < blocks.size() && blocks.get(at + 1).has("output");
        Block output = shown ? blocks.get(++at) : new Block(0, "", Map.of(), "");
        try {
          take(block, output, terminal);
        } catch (AssertionError | IOException e) {
          throw new AssertionError(ROOT.relativize(file) + ":" + block.line() + ": " + e, e);
        }
      }
    }
    return null;
  }

  private RedisServer startRedis(Path folder) throws Exception {
    String password = site.env().getOrDefault(RedisAddress.PASSWORD_VARIABLE, "");
    return RedisServer.start(
        folder,
        Stream.concat(Stream.of(RedisServer.DURABLE), Stream.of("--requirepass", password))
            .toArray(String[]::new));
  }

  private void useOwnServers() throws Exception {
    for (String port : listed("ports")) {
      markdown = markdown.replaceAll("\\b" + port + "\\b", "" + RedisServer.freePort());
    }
    if (markdown.contains("localhost:9092")) {
      Broker broker = site.broker().call();
      for (String topic : listed("topics")) {
        broker.createTopic(topic, 1);
      }
      markdown = markdown.replace("localhost:9092", broker.address());
    }
    if (!site.nimbus().isEmpty()) {
      markdown = markdown.replace("localhost:6627", site.nimbus());
    }
  }

  private void take(Block block, Block output, Terminal terminal) throws Exception {
    if (block.isCommand()) {
      assertThat(block.marks().keySet()).isSubsetOf("fails", "retry", "cluster", "setup");
      if (site.runs(block)) {
        run(block, output, terminal);
      }
    } else if (block.has("file")) {
      Path saved = terminal.folder().resolve(block.marks().get("file"));
      Files.createDirectories(saved.getParent());
      boolean diff = block.language().equals("diff");
      Files.writeString(saved, diff ? block.patch(Files.readString(saved)) : block.text());
    } else if (block.has("shows")) {
      String text = Files.readString(terminal.folder().resolve(block.marks().get("shows")));
      assertThat(block.isIn(text)).as("the file has these lines, but is:%n%s", text).isTrue();
    } else if (!block.has("illustration")) {
      throw new AssertionError("mark it file=, shows= or illustration, or as a command's output");
    }
  }

  private static void run(Block block, Block output, Terminal terminal) throws Exception {
    // This test is a part of bin/test.
    String commands = block.text().replaceAll("(?m)^bin/test\\b.*$", "");
    Instant deadline = Instant.now().plusSeconds(block.has("retry") ? 90 : 0);
    while (true) {
      Terminal.Result result = terminal.run(commands);
      if (result.succeeded() != block.has("fails") && output.isIn(result.output())) {
        return;
      }
      if (!Instant.now().isBefore(deadline)) {
        String ending = result.succeeded() ? "succeeded" : "failed";
        throw new AssertionError(
            "%s%s, and printed:%n%sThe page shows:%n%s"
                .formatted(commands, ending, result.output(), output.text()));
      }
      Thread.sleep(250);
    }
  }
}

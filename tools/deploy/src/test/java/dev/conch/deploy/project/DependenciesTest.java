package dev.conch.deploy.project;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpServer;
import dev.conch.deploy.Bash;
import dev.conch.topology.internal.packed.Target;
import dev.conch.topology.internal.wiring.Libraries;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the real pip and npm, on packages that the tests make. */
@Tag("slow")
class DependenciesTest {
  @TempDir Path folder;
  private Path project;
  private Bash shell;

  @BeforeEach
  void makeProject() throws Exception {
    project = Files.createDirectory(folder.resolve("my project"));
    shell = new Bash(project);
  }

  @Test
  void aProjectThatNeedsOnlyConchStartsNoProgram() throws Exception {
    Cache cache = new Cache(folder.resolve("cache"));
    Dependencies none = new Dependencies(null, null);
    assertThat(Dependencies.install(project, "no-such-python", Target.ANY, cache, line -> {}))
        .isEqualTo(none);

    String lines = "\uFEFF# ours\r\nConch_Storm==9\r\n-e git+file:///x#egg=conch-storm\r\n";
    Files.writeString(project.resolve("requirements.txt"), lines, UTF_16LE);
    shell.write(
        "package.json",
        "\uFEFF{\"dependencies\": {\"conch-storm\": \"9\"}, \"devDependencies\": {\"x\": \"1\"}}");

    assertThat(Dependencies.install(project, "no-such-python", Target.ANY, cache, line -> {}))
        .isEqualTo(none);
    assertThat(cache.folder()).doesNotExist();
  }

  @Test
  void pythonPackagesAreTheSameWhereverTheyAreInstalledAndWorkWhenPacked() throws Exception {
    wheel("tide", "Requires-Dist: conch-storm[protobuf]");
    wheel("moon", "Requires-Dist: conch-storm");
    wheel("protobuf", "");
    shell.write("requirements.txt", "--no-index\n-f wheels\nconch-storm\n-r more/base.txt\n");
    shell.write(
        "more/base.txt", "tide==9.0 # needs conch-storm\n./wheels/moon-9.0-py3-none-any.whl");
    Map<String, String> before = digests(Libraries.filesOf(project, ""));

    Dependencies first = install("cache");
    String script = "python3 -c 'import tide, moon, conch; print(tide.NAME, moon.NAME)'";
    assertThat(new Bash(project, first.environment()).run(script)).isEqualTo("tide moon\n");

    assertThat(digests(first.files())).isEqualTo(digests(install("another cache").files()));
    assertThat(first.files().keySet())
        .contains("dependencies/python/bin/tide")
        .noneMatch(name -> name.endsWith(".pyc") || name.contains("conch_storm-"));
    assertThat(new Bash(folder).run("grep -rlF \"$PWD\" cache --exclude='*.pyc' || true"))
        .isEmpty();
    assertThat(digests(Libraries.filesOf(project, ""))).isEqualTo(before);
    assertThat(packed(first).run(script)).isEqualTo("tide moon\n");
  }

  @Test
  void markersAndWheelsAreThoseOfTheWorkers() throws Exception {
    wheel(
        "tide",
        """
        Requires-Dist: backport; python_version < "3.9"
        Requires-Dist: arm; platform_machine == "aarch64" and sys_platform == "linux"
        Requires-Dist: absent; python_full_version >= "3.9.0" or platform_machine == "x86_64"
        """);
    wheel("backport", "");
    wheel("arm", "");
    Files.move(
        project.resolve("wheels/arm-9.0-py3-none-any.whl"),
        project.resolve("wheels/arm-9.0-cp38-cp38-manylinux_2_24_aarch64.whl"));
    shell.write("requirements.txt", "--no-index\n-f wheels\ntide");

    assertThat(install("cache", new Target("3.8", "linux-aarch64")).files())
        .containsKeys("dependencies/python/backport.py", "dependencies/python/arm.py");
    assertThatThrownBy(() -> install("cache")).hasMessageContaining("absent");
  }

  @Test
  void npmChoosesTheOptionalPackagesOfTheWorkers() throws Exception {
    for (String cpu : List.of("x64", "arm64")) {
      shell.write(
          cpu + "/package.json",
          "{\"name\":\"%s\",\"version\":\"1.0.0\",\"os\":[\"linux\"],\"cpu\":[\"%1$s\"]}"
              .formatted(cpu));
    }
    shell.write(
        "package.json", "{\"optionalDependencies\": {\"x64\": \"./x64\", \"arm64\": \"./arm64\"}}");

    assertThat(install("cache", new Target(null, "linux-aarch64")).files())
        .containsKey("dependencies/node_modules/arm64/package.json")
        .doesNotContainKey("dependencies/node_modules/x64/package.json");
  }

  @Test
  void hashesAreChecked() throws Exception {
    wheel("tide", "Requires-Dist: conch-storm");
    byte[] wheel = Files.readAllBytes(project.resolve("wheels/tide-9.0-py3-none-any.whl"));
    String list = "--no-index\n-f wheels\ntide==9.0 \\\n    --hash=sha256:";

    shell.write("requirements.txt", list + DigestUtils.sha256Hex(wheel));
    assertThat(install("cache").files()).containsKey("dependencies/python/tide.py");

    shell.write("requirements.txt", list + DigestUtils.sha256Hex("another"));
    assertThatThrownBy(() -> install("cache")).hasMessageContaining("DO NOT MATCH THE HASHES");
  }

  @Test
  void aChangeToAnIncludedFileOrALocalPackageIsANewInstall() throws Exception {
    shell.write("requirements.txt", "-r base.txt\n-e ./lib[fast]");
    shell.write("base.txt", "tide==1");
    shell.write("lib/lib.py", "1");
    String first = fingerprint();
    shell.write("base.txt", "tide==1 # a remark\r\n");
    assertThat(fingerprint()).isEqualTo(first);
    shell.write("base.txt", "tide==2");
    String second = fingerprint();
    shell.write("lib/lib.py", "2");

    assertThat(List.of(first, second, fingerprint())).doesNotHaveDuplicates();
    Path rewritten =
        new Requirements(project.resolve("requirements.txt"), new Fingerprint()).writeTo(folder);
    assertThat(rewritten).content().contains("\n" + folder.resolve("package-0") + "[fast]");
    assertThat(folder.resolve("package-0/lib.py")).hasContent("2");
  }

  @Test
  void aFailedInstallEndsWithTheInstallersWordsAndLeavesNothing() throws Exception {
    shell.write("requirements.txt", "--no-index\nabsent-package");

    assertThatThrownBy(() -> install("cache"))
        .isInstanceOf(InstallException.class)
        .hasMessageContaining(project.resolve("requirements.txt").toString())
        .hasMessageContaining("No matching distribution found for absent-package");
    shell.write("requirements.txt", "\ntide=1");
    assertThatThrownBy(() -> install("cache"))
        .hasMessageContaining("line 2 of " + project.resolve("requirements.txt"));
    assertThat(folder.resolve("cache")).isDirectoryNotContaining(Files::isDirectory);
  }

  @Test
  void aBadListIsNamed() throws Exception {
    shell.write("package.json", "{\n\"dependencies\": {,}}");
    assertThatThrownBy(() -> install("cache")).hasMessageContaining("package.json:2: ");

    shell.write("package.json", "{\"dependencies\": [\"tide\"]}");
    assertThatThrownBy(() -> install("cache")).hasMessageContaining("'dependencies' must map");

    shell.write("package.json", "{\"dependencies\": {\"tide\": \"2\"}}");
    shell.write("package-lock.json", "{\"packages\": {\"\": {}}}");
    assertThatThrownBy(() -> install("cache"))
        .hasMessageContaining("package-lock.json does not match package.json for 'tide'");

    shell.write("requirements.txt", "-r requirements.txt");
    assertThatThrownBy(() -> install("cache")).hasMessageContaining("includes itself");
  }

  @Test
  void nodePackagesFollowTheLockAndWinOverNodeModules() throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer registry = registry(asked);
    try {
      shell.write(
          "package.json",
          """
          {"dependencies": {"tide": "^1.0.0", "@my/lib": "file:lib", "conch-storm": "^0.1.0"},
           "devDependencies": {"linter": "1.0.0"}, "scripts": {"install": "exit 1"}}
          """);
      shell.write(
          "package-lock.json",
          """
          {"lockfileVersion": 3, "packages": {
            "": {"dependencies": {"tide": "^1.0.0", "@my/lib": "file:lib", "conch-storm": "^0.1.0"},
                 "devDependencies": {"linter": "1.0.0"}},
            "lib": {"name": "@my/lib", "version": "1.0.0"},
            "node_modules/@my/lib": {"resolved": "lib", "link": true},
            "node_modules/conch-storm": {"version": "0.1.0"},
            "node_modules/linter": {"version": "1.0.0", "dev": true},
            "node_modules/tide": {"version": "1.0.0"}}}
          """);
      shell.write(
          "lib/package.json",
          "{\"name\": \"@my/lib\", \"version\": \"1.0.0\", \"dependencies\": {\"conch-storm\": \"9\"}}");
      shell.write("lib/index.js", "module.exports = require('conch-storm').Bolt.name;");
      shell.write("node_modules/tide/index.js", "module.exports = 'stale';");
      shell.write(
          "main.mjs",
          "import tide from 'tide'; import lib from '@my/lib'; console.log(tide, lib);");
      shell.write("main.cjs", "console.log(require('tide'), require('@my/lib'));");
      Map<String, String> before = digests(Libraries.filesOf(project, ""));

      Dependencies first = install("cache");

      String script = "node main.mjs; node main.cjs";
      assertThat(new Bash(project, first.environment()).run(script))
          .isEqualTo("1.0.0 Bolt\n1.0.0 Bolt\n")
          .isEqualTo(packed(first).run(script));
      assertThat(digests(first.files())).isEqualTo(digests(install("another cache").files()));
      assertThat(digests(Libraries.filesOf(project, ""))).isEqualTo(before);
      assertThat(new Bash(project, first.environment()).run("node -p 'require(`@my/lib`)'"))
          .isEqualTo("Bolt\n");
      assertThat(asked).isNotEmpty().allMatch(path -> path.startsWith("/tide"));

      asked.clear();
      assertThat(install("cache")).isEqualTo(first);
      assertThat(asked).isEmpty();

      Files.delete(project.resolve("package-lock.json"));
      assertThat(new Bash(project, install("cache").environment()).run("node main.cjs"))
          .isEqualTo("1.1.0 Bolt\n");
    } finally {
      registry.stop(0);
    }
  }

  @Test
  void concurrentRunsShareOneWholeInstall() {
    Cache cache = new Cache(folder.resolve("cache"));
    AtomicInteger builds = new AtomicInteger();
    Cache.Builder builder =
        (scratch, result) -> Files.writeString(result.resolve("n"), "" + builds.incrementAndGet());
    Runnable run =
        () ->
            assertThat(assertDoesNotThrow(() -> cache.get("key", builder)).resolve("n"))
                .hasContent("1");

    Stream.generate(() -> CompletableFuture.runAsync(run, task -> new Thread(task).start()))
        .limit(8)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(builds).hasValue(1);
  }

  private Dependencies install(String cache) {
    return install(cache, Target.ANY);
  }

  private Dependencies install(String cache, Target target) {
    return Dependencies.install(
        project, "python3", target, new Cache(folder.resolve(cache)), line -> {});
  }

  private String fingerprint() throws Exception {
    Fingerprint fingerprint = new Fingerprint();
    assertThat(new Requirements(project.resolve("requirements.txt"), fingerprint).isEmpty())
        .isFalse();
    return fingerprint.finish();
  }

  private Bash packed(Dependencies dependencies) throws Exception {
    Path unpacked = folder.resolve("un packed");
    for (Map.Entry<String, Path> file : dependencies.files().entrySet()) {
      Path copy = unpacked.resolve(file.getKey());
      Files.createDirectories(copy.getParent());
      Files.copy(file.getValue(), copy);
    }
    return new Bash(project, Libraries.packedEnvironment(unpacked));
  }

  private static Map<String, String> digests(Map<String, Path> files) throws Exception {
    Map<String, String> digests = new TreeMap<>();
    for (Map.Entry<String, Path> file : files.entrySet()) {
      digests.put(file.getKey(), DigestUtils.sha256Hex(Files.readAllBytes(file.getValue())));
    }
    return digests;
  }

  private void wheel(String name, String requires) throws Exception {
    String info = name + "-9.0.dist-info/";
    Map<String, String> parts =
        Map.of(
            name + ".py",
            "NAME = '" + name + "'",
            info + "METADATA",
            "Metadata-Version: 2.1\nName: " + name + "\nVersion: 9.0\n" + requires,
            info + "WHEEL",
            "Wheel-Version: 1.0\n",
            info + "entry_points.txt",
            "[console_scripts]\n" + name + " = " + name + ":main\n",
            info + "RECORD",
            "");
    Path wheels = Files.createDirectories(project.resolve("wheels"));
    Path wheel = wheels.resolve(name + "-9.0-py3-none-any.whl");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(wheel))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
  }

  /** An npm registry with two versions of "tide", which the project's .npmrc then names. */
  private HttpServer registry(List<String> asked) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    Bash publisher = new Bash(folder);
    Map<String, byte[]> pages = new HashMap<>();
    Map<String, Object> versions = new HashMap<>();
    for (String version : List.of("1.0.0", "1.1.0")) {
      publisher.write(
          "package/package.json", "{\"name\":\"tide\",\"version\":\"" + version + "\"}");
      publisher.write("package/index.js", "module.exports = '" + version + "';");
      publisher.run("tar -czf tide.tgz package");
      String path = "/tide/-/tide-" + version + ".tgz";
      pages.put(path, Files.readAllBytes(folder.resolve("tide.tgz")));
      versions.put(
          version,
          Map.of("name", "tide", "version", version, "dist", Map.of("tarball", url + path)));
    }
    pages.put(
        "/tide", new JsonMapper().writeValueAsBytes(Map.of("name", "tide", "versions", versions)));
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          asked.add(path);
          exchange.sendResponseHeaders(pages.containsKey(path) ? 200 : 404, 0);
          exchange.getResponseBody().write(pages.getOrDefault(path, new byte[0]));
          exchange.close();
        });
    server.start();
    shell.write(".npmrc", "registry=" + url + "\ncache=" + folder.resolve("npm cache") + "\n");
    return server;
  }
}

package dev.conch.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.ConchProcess;
import dev.conch.deploy.Bash;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Python and Node libraries, installed as docs/reference/install.md says, in the word count.
 */
@Tag("slow")
class InstalledLibrariesTest {
  @TempDir Path folder;
  private Bash shell;

  @BeforeEach
  void copyTheSources() throws Exception {
    shell = new Bash(folder).with("npm_config_cache", folder.resolve("npm cache"));
    shell.run(
        """
        mkdir conch
        tar -c -C "$CHECKOUT" --exclude={node_modules,build,'*.egg-info'} \\
          .gitignore package.json shell-components/{python,node} | tar -x -C conch
        cp -R "$CHECKOUT/examples/word-count" words
        cd words
        echo {} >package.json
        # The children get none of what `conch run` supplies.
        sed -i -e 's/\\[python3,/[env, PYTHONPATH=installed, python3, -S,/' \\
          -e 's/\\[node,/[env, NODE_OPTIONS=, NODE_PATH=, node,/' topology.yaml
        """);
  }

  @Test
  void fromBuiltPackages() throws Exception {
    shell.run(
        """
        python3 -m pip wheel -q ./conch/shell-components/python
        npm pack ./conch/shell-components/node
        cd words
        python3 -m pip install -q --no-index --target installed ../conch_storm-*.whl
        npm install --offline --no-audit ../conch-storm-*.tgz
        """);

    countsWords();
  }

  @Test
  void fromAGitUrl() throws Exception {
    shell.run(
        """
        git -C conch init -q
        git -C conch add .
        git -C conch -c user.name=test -c user.email=test@localhost commit -q --no-verify -m test
        url=file://$PWD/conch
        cd words
        python3 -m pip install -q --target installed "git+$url#subdirectory=shell-components/python"
        npm install --offline --no-audit "git+$url"
        """);

    countsWords();
  }

  private void countsWords() throws Exception {
    shell.run("rm -rf conch; echo 'The tide the' >words/sample.txt");

    var result = ConchProcess.run(folder, "run", "words/topology.yaml");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out().lines())
        .contains("{\"word\":\"the\",\"count\":2}", "{\"word\":\"tide\",\"count\":1}");
    assertThat(folder.resolve("words/topology.yaml")).content().contains("-S,", "NODE_PATH=,");
    assertThat(folder.resolve("words/installed/conch/protocol/protobuf/conch.desc")).exists();
    shell.in("words").run("node -e 'require(\"conch-storm/testing\")'");
  }
}

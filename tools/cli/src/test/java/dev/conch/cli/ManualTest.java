package dev.conch.cli;

import dev.conch.deploy.manual.Page;
import dev.conch.kafka.Broker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The README, the tutorial and the guides. bin/test-cluster runs what needs a cluster. */
@Tag("slow")
class ManualTest {
  @TestFactory
  List<DynamicTest> everyPageWorksAsWritten(@TempDir Path folder) throws Exception {
    return Page.followAll(new Page.Site(folder, Broker::shared, "", Map.of()));
  }
}

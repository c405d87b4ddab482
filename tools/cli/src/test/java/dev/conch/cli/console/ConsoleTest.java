package dev.conch.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConsoleTest {
  @Test
  void everyLineGetsThePrefix() {
    assertThat(Console.format("[a:1] ", "one\r\n\ttwo é\n"))
        .isEqualTo("[a:1] one\n[a:1] \ttwo é\n");
  }

  @Test
  void controlCharactersStayText() {
    assertThat(Console.format("", "\033[2Jgone\rover\u009b1m\007"))
        .isEqualTo("\\x1b[2Jgone\\x0dover\\x9b1m\\x07\n");
  }
}

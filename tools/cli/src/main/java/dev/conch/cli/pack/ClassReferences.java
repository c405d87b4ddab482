package dev.conch.cli.pack;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads which classes a class file refers to, from its constant pool (JVM specification, 4.4). */
final class ClassReferences {
  private ClassReferences() {}

  /** The names, with slashes. */
  static List<String> of(byte[] classFile) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
    in.skipNBytes(8);
    String[] texts = new String[in.readUnsignedShort()];
    List<Integer> classes = new ArrayList<>();
    int index = 1;
    while (index < texts.length) {
      int tag = in.readUnsignedByte();
      switch (tag) {
        case 1 -> texts[index] = in.readUTF();
        case 7 -> classes.add(in.readUnsignedShort());
        case 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 5, 6 -> in.skipNBytes(8);
        default -> in.skipNBytes(4);
      }
      index += tag == 5 || tag == 6 ? 2 : 1;
    }
    return classes.stream().map(at -> texts[at]).filter(name -> !name.startsWith("[")).toList();
  }
}

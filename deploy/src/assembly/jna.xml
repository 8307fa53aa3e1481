<?xml version="1.0" encoding="UTF-8"?>
<!-- JNA's jar with only the native libraries for Linux and macOS on x86-64 and ARM64. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>jna</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>net.java.dev.jna:jna</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>META-INF/LICENSE</include>
          <include>META-INF/*2.*</include>
          <include>com/**/*.class</include>
          <include>com/sun/jna/linux-x86-64/*</include>
          <include>com/sun/jna/linux-aarch64/*</include>
          <include>com/sun/jna/darwin-*/*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>

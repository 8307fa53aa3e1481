<?xml version="1.0" encoding="UTF-8"?>
<!-- RocksDB's jar with only the native libraries for Linux and macOS on x86-64 and ARM64. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>rocksdb</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>org.rocksdb:rocksdbjni</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>org/**</include>
          <include>librocksdbjni-linux64*</include>
          <include>librocksdbjni-linux-aarch64*</include>
          <include>librocksdbjni-osx-*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>

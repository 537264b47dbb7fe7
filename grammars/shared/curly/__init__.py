"""What Java, C#, Kotlin, Swift, Scala and Dart share."""

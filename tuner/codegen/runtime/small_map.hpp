// A map for a handful of entries. Including <map> would take longer than compiling the rest of a launcher.
#pragma once

namespace tuned::detail {

/// A linked list. References to its values stay valid for as long as it exists.
template <class Key, class Mapped>
class SmallMap {
 public:
  SmallMap() = default;
  SmallMap(const SmallMap&) = delete;
  SmallMap& operator=(const SmallMap&) = delete;
  ~SmallMap() {
    while (const Node* node = first_) {
      first_ = node->next;
      delete node;
    }
  }

  /// Null if the key is absent.
  Mapped* find(Key key) {
    for (Node* node = first_; node != nullptr; node = node->next) {
      if (node->key == key) return &node->value;
    }
    return nullptr;
  }

  /// Adds a value-initialized entry if the key is absent.
  Mapped& operator[](Key key) {
    if (Mapped* found = find(key)) return *found;
    first_ = new Node{key, {}, first_};
    return first_->value;
  }

 private:
  struct Node {
    Key key;
    Mapped value;
    Node* next;
  };

  Node* first_ = nullptr;
};

}  // namespace tuned::detail

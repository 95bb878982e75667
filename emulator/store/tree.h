#pragma once

#include <algorithm>
#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace dowser::store {

// A set of reference-counted items in the bytewise order of their `key()`: a B+ tree whose copies
// share nodes. Copying is O(1); a change copies only those nodes on its path that are shared.
// Any thread may read a copy that no one changes; only one thread may make, change or drop copies.
template <typename Item>
class Tree {
  struct Node;

 public:
  using ItemPtr = boost::intrusive_ptr<Item>;
  class Cursor;

  size_t size() const { return root_ ? root_->size : 0; }
  bool empty() const { return !root_; }

  // Null if absent. The item lives as long as some tree holds it.
  Item* Find(std::string_view key) const {
    if (!root_) return nullptr;
    const Node* node = root_.get();
    while (!node->is_leaf()) node = node->children[node->ChildFor(key)].get();
    const size_t at = node->LowerBound(key);
    return node->Holds(at, key) ? node->items[at] : nullptr;
  }

  // Whether every item's key is less than `key`. It takes one comparison.
  bool EndsBefore(std::string_view key) const {
    if (!root_) return true;
    const Node* node = root_.get();
    while (!node->is_leaf()) node = node->children.back().get();
    return node->EndsBefore(key);
  }

  // The number of items whose key is less than `key`.
  size_t Rank(std::string_view key) const {
    if (!root_) return 0;
    size_t rank = 0;
    const Node* node = root_.get();
    while (!node->is_leaf()) {
      const size_t at = node->ChildFor(key);
      for (size_t i = 0; i < at; ++i) rank += node->children[i]->size;
      node = node->children[at].get();
    }
    return rank + node->LowerBound(key);
  }

  // Adds `item`, and returns the one with the same key that it replaces, if any.
  ItemPtr Put(ItemPtr item) {
    if (!root_) root_ = new Node;
    ItemPtr replaced;
    if (NodePtr sibling = PutUnder(Own(root_), item, replaced, /*rightmost=*/true)) {
      NodePtr parent = new Node;
      parent->size = root_->size + sibling->size;
      parent->InsertChild(0, std::move(root_));
      parent->InsertChild(1, std::move(sibling));
      root_ = std::move(parent);
    }
    return replaced;
  }

  // Removes and returns the item with this key, if any.
  ItemPtr Erase(std::string_view key) {
    if (!root_) return nullptr;
    ItemPtr erased = EraseUnder(Own(root_), key);
    while (root_->children.size() == 1) root_ = NodePtr(root_->children.front());
    if (root_->count == 0) root_.reset();
    return erased;
  }

  // The item with this key, first copied if another tree shares it; null if absent.
  // The caller must not change its key.
  Item* FindToChange(std::string_view key) { return root_ ? OwnItem(Own(root_), key) : nullptr; }

  // Calls `visit(item)` on every item, in order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (Cursor cursor = Seek({}); cursor.valid(); cursor.Next()) visit(*cursor);
  }

  // Calls `visit(mine, theirs)`, in order, for each key whose item is not the very same in both
  // trees; one of the two may be null. Nodes that the trees share are not read.
  template <typename Visit>
  void ForEachDifference(const Tree& other, Visit visit) const {
    FindDifference(other, [&](Item* mine, Item* theirs) {
      visit(mine, theirs);
      return false;
    });
  }

  // Both take time in `most`, at worst. The first stops counting there.
  size_t CountDifferences(const Tree& other, size_t most) const {
    size_t seen = 0;
    FindDifference(other, [&](Item*, Item*) { return ++seen >= most; });
    return seen;
  }
  bool DiffersInAtMost(size_t most, const Tree& other) const {
    return CountDifferences(other, most + 1) <= most;
  }

  // A cursor on the first item whose key is at least `key`.
  Cursor Seek(std::string_view key) const {
    Cursor cursor = Descend(key);
    if (cursor.valid()) cursor.SkipFinishedNodes();
    return cursor;
  }

  // A cursor on the last item whose key is less than `key`.
  Cursor SeekBefore(std::string_view key) const {
    Cursor cursor = Descend(key);
    if (cursor.valid()) cursor.Previous();
    return cursor;
  }

  // Changing or dropping the tree invalidates its cursors. Past either end, `valid()` is false and
  // nothing else may be called.
  class Cursor {
   public:
    bool valid() const { return depth_ > 0; }
    Item& operator*() const { return *top().node->items[top().at]; }
    Item* operator->() const { return &**this; }

    void Next() {
      ++top().at;
      if (top().at < top().node->count) return;
      SkipFinishedNodes();
      if (!valid()) return;
      // A long walk otherwise waits for memory at each item in turn.
      for (size_t i = 0; i < top().node->count; ++i) __builtin_prefetch(top().node->items[i]);
    }

    void Previous() {
      while (top().at == 0) {
        if (--depth_ == 0) return;
      }
      --top().at;
      while (!top().node->is_leaf()) {
        const Node* child = top().node->children[top().at].get();
        path_[depth_++] = {child, child->count - 1};
      }
    }

   private:
    friend class Tree;
    struct Step {
      const Node* node;
      size_t at;
    };

    Step& top() { return path_[depth_ - 1]; }
    const Step& top() const { return path_[depth_ - 1]; }

    // Moves two cursors that are on the same item past the largest subtree that they share.
    static void SkipShared(Cursor& a, Cursor& b) {
      while (a.valid() && b.valid() && a.top().node == b.top().node) {
        --a.depth_;
        --b.depth_;
      }
      for (Cursor* cursor : {&a, &b}) {
        if (!cursor->valid()) continue;
        ++cursor->top().at;
        cursor->SkipFinishedNodes();
      }
    }

    void SkipFinishedNodes() {
      while (top().at == top().node->count) {
        if (--depth_ == 0) return;
        ++top().at;
      }
      while (!top().node->is_leaf()) {
        const Node* child = top().node->children[top().at].get();
        path_[depth_++] = {child, 0};
      }
    }

    std::array<Step, 12> path_;  // Each level takes some 16 times the insertions of the last.
    size_t depth_ = 0;
  };

 private:
  static constexpr size_t kFanout = 32;
  using NodePtr = boost::intrusive_ptr<Node>;

  struct Node : boost::intrusive_ref_counter<Node, boost::thread_unsafe_counter> {
    Node() = default;
    Node(const Node& other)
        : boost::intrusive_ref_counter<Node, boost::thread_unsafe_counter>(),
          count(other.count),
          size(other.size),
          children(other.children),
          items(other.items) {
      if (is_leaf())
        std::for_each_n(items.begin(), count, [](Item* i) { intrusive_ptr_add_ref(i); });
    }
    Node& operator=(const Node&) = delete;
    ~Node() {
      if (is_leaf())
        std::for_each_n(items.begin(), count, [](Item* i) { intrusive_ptr_release(i); });
    }

    bool is_leaf() const { return children.empty(); }
    bool Holds(size_t at, std::string_view key) const {
      return at < count && items[at]->key() == key;
    }
    bool EndsBefore(std::string_view key) const {
      return count == 0 || items[count - 1]->key() < key;
    }
    size_t LowerBound(std::string_view key) const {
      const auto before = [key](Item* item) { return item->key() < key; };
      return std::partition_point(items.begin(), items.begin() + count, before) - items.begin();
    }
    size_t ChildFor(std::string_view key) const {
      const auto not_after = [key](Item* item) { return item->key() <= key; };
      const auto second = items.begin() + 1;
      return std::partition_point(second, items.begin() + count, not_after) - second;
    }

    void InsertItem(size_t at, Item* item) {
      std::copy_backward(items.begin() + at, items.begin() + count, items.begin() + count + 1);
      items[at] = item;
      ++count;
    }
    void RemoveItem(size_t at) {
      std::copy(items.begin() + at + 1, items.begin() + count, items.begin() + at);
      --count;
    }
    void InsertChild(size_t at, NodePtr child) {
      InsertItem(at, child->items[0]);
      children.insert(children.begin() + at, std::move(child));
    }
    void RemoveChild(size_t at) {
      RemoveItem(at);
      children.erase(children.begin() + at);
    }

    // Moves the slots from `first` on to the end of `other`.
    void MoveTail(size_t first, Node& other) {
      size_t moved = is_leaf() ? count - first : 0;
      for (size_t i = first; i < children.size(); ++i) {
        moved += children[i]->size;
        other.children.push_back(std::move(children[i]));
      }
      if (!is_leaf()) children.resize(first);
      std::copy(items.begin() + first, items.begin() + count, other.items.begin() + other.count);
      other.count += count - first;
      other.size += moved;
      count = first;
      size -= moved;
    }

    size_t count = 0;  // Slots in use.
    size_t size = 0;   // Items in the whole subtree.
    std::vector<NodePtr> children;
    // A leaf owns its items. A branch borrows the first item under each child.
    std::array<Item*, kFanout + 1> items{};
  };

  template <typename Matches>
  bool FindDifference(const Tree& other, Matches matches) const {
    Cursor mine = Seek({});
    Cursor theirs = other.Seek({});
    while (mine.valid() || theirs.valid()) {
      if (mine.valid() && theirs.valid() && &*mine == &*theirs) {
        Cursor::SkipShared(mine, theirs);
        continue;
      }
      const int order = !mine.valid()     ? 1
                        : !theirs.valid() ? -1
                                          : mine->key().compare(theirs->key());
      if (matches(order <= 0 ? &*mine : nullptr, order >= 0 ? &*theirs : nullptr)) return true;
      if (order <= 0) mine.Next();
      if (order >= 0) theirs.Next();
    }
    return false;
  }

  static Node& Own(NodePtr& node) {
    if (node->use_count() > 1) node = new Node(*node);
    return *node;
  }

  // Returns the new right sibling if `node` had to split.
  static NodePtr PutUnder(Node& node, ItemPtr& item, ItemPtr& replaced, bool rightmost) {
    // Keys often arrive in order, and then need no search.
    const bool is_last = rightmost && node.EndsBefore(item->key());
    size_t at = 0;
    if (node.is_leaf()) {
      at = is_last ? node.count : node.LowerBound(item->key());
      if (node.Holds(at, item->key())) {
        replaced.reset(std::exchange(node.items[at], item.detach()), /*add_ref=*/false);
      } else {
        node.InsertItem(at, item.detach());
      }
    } else {
      at = is_last ? node.count - 1 : node.ChildFor(item->key());
      Node& child = Own(node.children[at]);
      NodePtr sibling = PutUnder(child, item, replaced, rightmost && at + 1 == node.count);
      node.items[at] = child.items[0];
      if (sibling) node.InsertChild(++at, std::move(sibling));
    }
    if (!replaced) ++node.size;
    if (node.count <= kFanout) return nullptr;

    // Keys that arrive in order leave full nodes behind them, not half-empty ones.
    NodePtr sibling = new Node;
    node.MoveTail(rightmost && at == kFanout ? kFanout : kFanout / 2, *sibling);
    return sibling;
  }

  static ItemPtr EraseUnder(Node& node, std::string_view key) {
    ItemPtr erased;
    if (node.is_leaf()) {
      const size_t at = node.LowerBound(key);
      if (!node.Holds(at, key)) return nullptr;
      erased.reset(node.items[at], /*add_ref=*/false);
      node.RemoveItem(at);
    } else {
      const size_t at = node.ChildFor(key);
      Node& child = Own(node.children[at]);
      erased = EraseUnder(child, key);
      if (!erased) return nullptr;
      if (child.count == 0) {
        node.RemoveChild(at);
      } else {
        node.items[at] = child.items[0];
        if (node.count > 1) MergeIfSparse(node, at == 0 ? 0 : at - 1);
      }
    }
    --node.size;
    return erased;
  }

  static void MergeIfSparse(Node& parent, size_t left) {
    if (parent.children[left]->count + parent.children[left + 1]->count > kFanout * 3 / 4) return;
    Own(parent.children[left + 1]).MoveTail(0, Own(parent.children[left]));
    parent.RemoveChild(left + 1);
  }

  static Item* OwnItem(Node& node, std::string_view key) {
    if (!node.is_leaf()) {
      const size_t at = node.ChildFor(key);
      Node& child = Own(node.children[at]);
      Item* item = OwnItem(child, key);
      node.items[at] = child.items[0];
      return item;
    }
    const size_t at = node.LowerBound(key);
    if (!node.Holds(at, key)) return nullptr;
    if (node.items[at]->use_count() > 1) {
      ItemPtr copy = new Item(*node.items[at]);
      intrusive_ptr_release(std::exchange(node.items[at], copy.detach()));
    }
    return node.items[at];
  }

  // A cursor on the leaf slot where `key` belongs, which may be one past the leaf's end.
  Cursor Descend(std::string_view key) const {
    Cursor cursor;
    for (const Node* node = root_.get(); node != nullptr;) {
      const size_t at = node->is_leaf() ? node->LowerBound(key) : node->ChildFor(key);
      cursor.path_[cursor.depth_++] = {node, at};
      node = node->is_leaf() ? nullptr : node->children[at].get();
    }
    return cursor;
  }

  NodePtr root_;
};

}  // namespace dowser::store

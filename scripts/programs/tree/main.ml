type tree = Leaf | Node of tree * int * tree

let rec insert tree added =
  match tree with
  | Leaf -> Node (Leaf, added, Leaf)
  | Node (left, key, right) ->
      if added < key then Node (insert left added, key, right)
      else Node (left, key, insert right added)

let rec height = function
  | Leaf -> 0
  | Node (left, _, right) -> 1 + Int.max (height left) (height right)

let () =
  let tree = ref Leaf in
  for each = 1 to int_of_string Sys.argv.(1) do
    tree := insert !tree (each * each * 7919 mod 1000003)
  done;
  Printf.printf "%d\n" (height !tree)

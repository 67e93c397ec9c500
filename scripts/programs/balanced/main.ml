type tree = Leaf | Node of tree * int * tree * int

let height = function Leaf -> 0 | Node (_, _, _, height) -> height

let rec heights = function
  | Leaf -> 0
  | Node (left, _, right, height) -> height + heights left + heights right

let joined left key right = Node (left, key, right, 1 + Int.max (height left) (height right))

let turned_left left key = function
  | Leaf -> Leaf
  | Node (inner, raised, outer, _) -> joined (joined left key inner) raised outer

let turned_right left key right =
  match left with
  | Leaf -> Leaf
  | Node (outer, raised, inner, _) -> joined outer raised (joined inner key right)

let balanced left key right =
  let lean = height left - height right in
  match (left, right) with
  | Node (outer, middle, inner, _), _ when lean > 1 ->
      let is_bent = height inner > height outer in
      turned_right (if is_bent then turned_left outer middle inner else left) key right
  | _, Node (inner, middle, outer, _) when lean < -1 ->
      let is_bent = height inner > height outer in
      turned_left left key (if is_bent then turned_right inner middle outer else right)
  | _ -> joined left key right

let rec insert tree (added : int) =
  match tree with
  | Leaf -> joined Leaf added Leaf
  | Node (left, key, right, _) when added < key -> balanced (insert left added) key right
  | Node (left, key, right, _) -> balanced left key (insert right added)

let () =
  let tree = ref Leaf in
  for each = 1 to int_of_string Sys.argv.(1) do
    tree := insert !tree (each * each mod 100003)
  done;
  Printf.printf "%d\n" (heights !tree)

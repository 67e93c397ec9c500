type body = { x : float; y : float; vx : float; vy : float; mass : float }

let pulled bodies body =
  List.fold_left
    (fun body other ->
      let dx = other.x -. body.x and dy = other.y -. body.y in
      let square = dx *. dx +. dy *. dy +. 0.5 in
      let pull = 0.001 *. other.mass /. (square *. sqrt square) in
      { body with vx = body.vx +. dx *. pull; vy = body.vy +. dy *. pull })
    body bodies

let moved body = { body with x = body.x +. 0.001 *. body.vx; y = body.y +. 0.001 *. body.vy }

let body each =
  let x = float (each mod 7) and y = float (each mod 11) in
  { x; y; vx = 0.; vy = 0.; mass = float (1 + each mod 3) }

let () =
  let bodies = ref (List.init 50 (fun index -> body (index + 1))) in
  for _ = 1 to int_of_string Sys.argv.(1) do
    bodies := List.map (pulled !bodies) !bodies |> List.map moved
  done;
  let spread = List.fold_left (fun sum { x; y; _ } -> sum +. (x *. x +. y *. y)) 0. !bodies in
  Printf.printf "%.0f\n" (floor (1000. *. spread))
